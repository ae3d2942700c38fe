#!/usr/bin/env bash
# run.sh BUILD JOBS SECONDS [NAMES] runs the fuzzers that ./dev has built, several at a time, and
# prints a line for each. What they learn is kept in BUILD/corpus for the next time.
#
# With "briefly" for SECONDS, each starts afresh and makes a fixed number of runs from a fixed seed.
set -euo pipefail

HERE=$(cd "$(dirname "$0")" && pwd)
BUILD=$1 JOBS=$2 LENGTH=$3
NAMES=("${@:4}")
((${#NAMES[@]} > 0)) || mapfile -t NAMES < <(basename -s _fuzz.c "$HERE"/*_fuzz.c)
# These make no world.
declare -A BRIEF_RUNS=([files]=5000 [screen]=10000 [server_messages]=10000 [typed]=10000
    [token]=5000 [websocket]=10000)
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

fuzz() {
    local name=$1 folder found
    local program=$BUILD/fuzz-bin/$name corpus=$BUILD/corpus/$name log=$BUILD/$name.log
    local options=(-close_fd_mask=2 -print_funcs=0 -timeout=120 "-artifact_prefix=$BUILD/$name-")
    if [[ $LENGTH == briefly ]]; then
        corpus=$BUILD/brief-corpus/$name
        rm -rf "$corpus"
        options+=(-seed=1 "-runs=${BRIEF_RUNS[$name]:-400}" -reload=0)
    else
        options+=("-max_total_time=$LENGTH")
    fi
    mkdir -p "$corpus"
    options+=("$corpus")
    for folder in "$HERE/corpus/$name" "$BUILD/fuzz-seeds/$name"; do
        [[ ! -d $folder ]] || options+=("$folder")
    done
    [[ ! -e $HERE/words/$name.dict ]] || options+=("-dict=$HERE/words/$name.dict")

    if "$program" "${options[@]}" 2>"$log"; then
        awk -v name="$name" '$2 == "DONE" {
            printf "%-16s %9d runs, %5d edges, no fault\n", name, substr($1, 2), $4 }' "$log"
        return
    fi
    found=$(sed -n 's/.*Test unit written to //p' "$log")
    grep -av '^#[0-9]' "$log" >&2
    echo "$name found a fault. To see it again: $program $found" >&2
    return 1
}

status=0 running=0
for name in "${NAMES[@]}"; do
    if ((running == JOBS)); then
        wait -n || status=1
    else
        running=$((running + 1))
    fi
    fuzz "$name" &
done
for (( ; running > 0; running--)); do
    wait -n || status=1
done
exit $status
