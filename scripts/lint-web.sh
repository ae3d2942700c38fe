#!/usr/bin/env bash
# Usage: lint-web.sh [--fix]
#
# Checks the protobuf schemas, the browser client and the benchmarks' Colyseus peer, with the tools
# that the browser client's package-lock.json pins.
set -euo pipefail

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
WEB=$ROOT/client/web
PEER=$ROOT/tests/bench/colyseus

say() { printf 'dev: %s\n' "$*" >&2; }

# shellcheck source=scripts/packages.sh
source "$ROOT/scripts/packages.sh"

install_node
install_npm_packages "$WEB"
install_npm_packages "$PEER"

cd "$ROOT"
"$WEB/node_modules/.bin/buf" lint
cd "$WEB"
[[ ${1:-} != --fix ]] || npm run --silent fix
npm run --silent lint
cd "$PEER"
[[ ${1:-} != --fix ]] || "$WEB/node_modules/.bin/biome" check --write .
"$WEB/node_modules/.bin/tsc"
"$WEB/node_modules/.bin/biome" ci --colors=off .
