#!/usr/bin/env bash
# try-image.sh BUILD: builds docker/Dockerfile with buildah, which needs no Docker engine, starts
# the server in it, and has a bot from outside play against it. Run it as root.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
programs=$1/bin
base=docker.io/library/debian:12-slim
work=$(mktemp -d)
runner=
trap '[[ -z $runner ]] || wait "$runner" || true; rm -rf "$work"' EXIT

export BUILDAH_ISOLATION=chroot
buildah=(buildah --storage-driver vfs --root "$work/images" --runroot "$work/run")

# The base is made from Debian's packages, so that no image registry is needed either.
mmdebstrap --quiet --variant=apt --dpkgopt='path-exclude=/usr/share/doc/*' \
    --dpkgopt='path-exclude=/usr/share/locale/*' bookworm "$work/base.tar"
scratch=$("${buildah[@]}" from scratch)
"${buildah[@]}" add --quiet "$scratch" "$work/base.tar" /
"${buildah[@]}" config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    "$scratch"
"${buildah[@]}" commit --quiet --rm "$scratch" "$base"

"${buildah[@]}" bud --pull-never --format docker --file "$root/docker/Dockerfile" --tag drover \
    "${@:2}" "$root"
"${buildah[@]}" images drover

container=$("${buildah[@]}" from --pull-never drover)
inside=("${buildah[@]}" run --env DROVER_PORT=17777 "$container" --)
[[ $("${inside[@]}" id -u) != 0 ]]
if "${inside[@]}" drover-healthcheck 2>/dev/null; then
    echo "the health check passes with no server" >&2
    exit 1
fi

# The container shares this machine's network, so it is kept to loopback here.
"${inside[@]}" drover serve --bind 127.0.0.1 --admin-bind 127.0.0.1 --duration 15s &
runner=$!
"$programs/drover-bots" 127.0.0.1:17777 --duration 5s --require 'visible_mean>100'
"${inside[@]}" drover-healthcheck
wait "$runner"
runner=
echo "the image hosts a game, is healthy, and does not run as root"
