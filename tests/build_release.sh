#!/bin/bash
# Usage: build_release.sh FOLDER
#
# Builds the last release's server, bots and library from git, into FOLDER/build. They stay there,
# so only the first run pays for them. The status is 77 if git's history is not at hand.

set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
release=$(<"$root/tests/last_release.txt")

git -C "$root" cat-file -e "$release" 2>/dev/null || exit 77
if [[ ! -e $1/source/CMakeLists.txt ]]; then
    mkdir -p "$1/source"
    git -C "$root" archive "$release" | tar -xC "$1/source"
fi
cmake -S "$1/source" -B "$1/build" -G Ninja -DDROVER_VIEWER=OFF -DDROVER_PAGE=OFF
cmake --build "$1/build"
