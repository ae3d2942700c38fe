#!/usr/bin/env bash
# try-image.sh BUILD: builds docker/Dockerfile with buildah, which needs no Docker engine, starts
# the server in it, and plays against it from outside. Run it as root.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
programs=$1/bin
base=docker.io/library/debian:12-slim
work=$(mktemp -d)
runner=
trap 'stop_server || true; rm -rf "$work"' EXIT

# The container shares this machine's processes, and the server has noted its own id.
stop_server() {
    [[ -n $runner ]] || return 0
    local waited_for=$runner
    runner=
    [[ ! -s $work/shared/pid ]] || kill "$(<"$work/shared/pid")"
    wait "$waited_for"
}

export BUILDAH_ISOLATION=chroot
buildah=(buildah --storage-driver vfs --root "$work/images" --runroot "$work/run")

# The base is made from Debian's packages, so that no image registry is needed either. Like the real
# one, it has no documents but the licences.
mmdebstrap --quiet --variant=apt --dpkgopt='path-exclude=/usr/share/doc/*' \
    --dpkgopt='path-include=/usr/share/doc/*/copyright' \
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
install -d -m 777 "$work/shared"
inside=("${buildah[@]}" run --env DROVER_PORT=17777 --env DROVER_MAX_ROOMS=20
    --volume "$work/shared:/shared" "$container" --)
[[ $("${inside[@]}" id -u) != 0 ]]
if "${inside[@]}" drover-healthcheck 2>/dev/null; then
    echo "the health check passes with no server" >&2
    exit 1
fi

# The container shares this machine's network, so it is kept to loopback here.
# shellcheck disable=SC2016
"${inside[@]}" sh -c 'echo $$ >/shared/pid && exec "$@"' - \
    drover serve --bind 127.0.0.1 --admin-bind 127.0.0.1 --duration 10m &
runner=$!
until "${inside[@]}" drover-healthcheck 2>/dev/null; do
    kill -0 "$runner"
    sleep 0.2
done
"$programs/drover-bots" 127.0.0.1:17777 --duration 5s --require 'visible_mean>100'

cp -r "$root/client/python" "$work"
cp "$1/lib/libdrover.so" "$work/python/drover"
PYTHONPATH=$work/python /usr/bin/python3 "$root/tests/system/campaign_visitor.py" 127.0.0.1:17777
stop_server
echo "the image hosts the campaign in rooms, is healthy, and does not run as root"
