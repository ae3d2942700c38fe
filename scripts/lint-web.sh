#!/usr/bin/env bash
# Usage: lint-web.sh [--fix]
#
# Checks the protobuf schemas and the browser client, with the tools that package-lock.json pins.
set -euo pipefail

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
WEB=$ROOT/client/web

say() { printf 'dev: %s\n' "$*" >&2; }

# shellcheck source=scripts/packages.sh
source "$ROOT/scripts/packages.sh"

install_node

# npm writes the second file at the end of an install.
if [[ $WEB/package-lock.json -nt $WEB/node_modules/.package-lock.json ]]; then
    say "installing the npm packages of client/web"
    (cd "$WEB" && npm ci --no-audit --no-fund --loglevel=error >&2)
fi

cd "$ROOT"
"$WEB/node_modules/.bin/buf" lint
cd "$WEB"
[[ ${1:-} != --fix ]] || npm run --silent fix
npm run --silent lint
