#!/usr/bin/env bash
# Usage: run.sh BIN_DIR [ARGS]
#
# Hosts a game with a few bots, lets visitors open rooms and, where there is a display, opens the viewer on it. ARGS go to
# "drover serve". When either program ends, so does the other.
set -uo pipefail

bin=$1
shift

server='' viewer=''
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT

stop_all() {
    local pid
    for pid in $viewer $server; do
        kill -TERM "$pid" 2>/dev/null
    done
}

# Returns the status of the process with this id, however many signals come in the meantime.
await() {
    while kill -0 "$1" 2>/dev/null; do
        wait "$1"
    done
    wait "$1"
}

has_display() {
    [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} && -x $bin/drover-view ]]
}

# Passes the server's log on, and notes the address that it listens on. It outlasts Ctrl-C, so
# that the server's last words are shown.
relay_log() {
    local line pattern='Hosting .* on ([0-9.]+:[0-9]+) with'
    trap '' INT TERM
    while IFS= read -r line; do
        printf '%s\n' "$line" >&2
        if [[ ! -e $scratch/address && $line =~ $pattern ]]; then
            printf '%s\n' "${BASH_REMATCH[1]/#0.0.0.0/127.0.0.1}" >"$scratch/address"
        fi
    done <"$scratch/log"
}

open_viewer() {
    until [[ -s $scratch/address ]]; do
        kill -0 "$server" 2>/dev/null || return
        sleep 0.05
    done
    "$bin/drover-view" "$(<"$scratch/address")" &
    viewer=$!
}

# Closing the viewer ends the game. A viewer that fails leaves the server up for others to join.
follow_viewer() {
    while kill -0 "$server" 2>/dev/null && kill -0 "$viewer" 2>/dev/null; do
        sleep 0.1
    done
    kill -0 "$server" 2>/dev/null || return
    if await "$viewer"; then
        kill -TERM "$server" 2>/dev/null
    else
        echo "dev: the viewer failed; the server carries on until Ctrl-C" >&2
    fi
    viewer=''
}

# A flag wins over the environment, so these are only defaults.
export DROVER_BOTS=${DROVER_BOTS:-2} DROVER_MAX_ROOMS=${DROVER_MAX_ROOMS:-20}

if ! has_display; then
    rm -rf "$scratch"
    exec "$bin/drover" serve "$@"
fi

mkfifo "$scratch/log"
relay_log &
relay=$!
"$bin/drover" serve "$@" 2>"$scratch/log" &
server=$!
trap stop_all INT TERM HUP

open_viewer
[[ -z $viewer ]] || follow_viewer
await "$server"
status=$?
server=''
stop_all
[[ -z $viewer ]] || await "$viewer"
await "$relay"
exit "$status"
