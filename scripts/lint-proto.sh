#!/usr/bin/env bash
# Runs `buf lint` on the protobuf schemas, with the version that client/web/package-lock.json pins.
set -euo pipefail

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
WEB=$ROOT/client/web

say() { printf 'dev: %s\n' "$*" >&2; }

# shellcheck source=scripts/packages.sh
source "$ROOT/scripts/packages.sh"

# Debian's packages would clash with a Node that came from elsewhere.
command -v npm >/dev/null || install_missing nodejs npm

# npm writes the second file at the end of an install.
if [[ $WEB/package-lock.json -nt $WEB/node_modules/.package-lock.json ]]; then
    say "installing the npm packages of client/web"
    (cd "$WEB" && npm ci --no-audit --no-fund --loglevel=error >&2)
fi

cd "$ROOT"
exec "$WEB/node_modules/.bin/buf" lint
