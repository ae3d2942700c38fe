#!/bin/bash
# Usage: page_race.sh PROGRAMS
#
# Builds the last release's page from git, with today's npm packages, and races today's against it.
# The status is 77 if something that it needs is not there.

set -euo pipefail

programs=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
release=$(<"$root/tests/last_release.txt")
web=$root/client/web

chromium=$(type -P chromium chromium-browser google-chrome | head -n 1) || true
[[ -n $chromium && -e $programs/../page/index.html ]] || exit 77
git -C "$root" cat-file -e "$release" 2>/dev/null || exit 77

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
git -C "$root" archive "$release" client/web proto buf.yaml | tar -x
ln -s "$web/node_modules" client/web/node_modules
node client/web/build.mjs release >&2
"$web/node_modules/.bin/esbuild" "$web/test/browser/paint_race.ts" --bundle --platform=node \
    --packages=external --log-level=warning --outfile=race.cjs
NODE_PATH=$web/node_modules BIN=$programs CHROMIUM=$chromium DROVER_SOURCE=$root \
    PATIENCE_SECONDS=120 node race.cjs
