#!/usr/bin/env bash
# build-wheel.sh LIBRARY FOLDER: puts the Python client's wheel in FOLDER, with that libdrover.so.
#
# The libraries that it needs go in too, but for the C library. They get new names, so that they
# are never taken for the system's in a process that has those as well.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
library=$(readlink -f "$1") folder=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -r "$root/client/python/." "$root/LICENSE" "$work"
echo "${library##*.so.}" >"$work/VERSION"
package=$work/drover
install "$library" "$package/libdrover.so"
strip "$package/libdrover.so"
for needed in $(patchelf --print-needed "$library"); do
    [[ $needed != lib[cm].so* && $needed != ld-* ]] || continue
    path=$(ldd "$library" | sed -n "s/^\s*$needed => \(.*\) (0x.*/\1/p")
    own=${needed%%.so*}-drover.so
    install "$path" "$package/$own"
    patchelf --set-soname "$own" "$package/$own"
    patchelf --replace-needed "$needed" "$own" "$package/libdrover.so"
    owner=$(dpkg-query --search "*/$needed" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$owner/copyright" "$work/LICENSE-${needed%%.so*}"
done
# shellcheck disable=SC2016
patchelf --set-rpath '$ORIGIN' "$package/libdrover.so"

# PEP 600 names a platform by the oldest glibc that will do.
glibc=$(objdump -T "$package"/*.so | grep -o 'GLIBC_2\.[0-9]*' | cut -d . -f 2 | sort -n | tail -n 1)
printf '[bdist_wheel]\nplat_name = manylinux_2_%s_%s\n' "$glibc" "$(uname -m)" >"$work/setup.cfg"
/usr/bin/python3 -m build --wheel --no-isolation --outdir "$folder" "$work" &>"$work/log" ||
    { cat "$work/log" >&2 && exit 1; }
