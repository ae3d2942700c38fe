#!/bin/sh
# Usage: back-off wait|note
#
# Makes the unit wait longer after each failure in a row: not at all after the first, then 2 s, 4 s
# and so on up to a minute. RestartSteps= does that too, but only from systemd 254, and Debian 12
# has 252. "wait" runs before the server, and "note" after it.
set -eu

LONGEST_SECONDS=60
HEALTHY_SECONDS=300 # a failure after so long is a first one again

record=$RUNTIME_DIRECTORY/back-off
now() { date +%s; }

failures=0 started=0
[ ! -s "$record" ] || read -r failures started <"$record"

case $1 in
wait)
    if [ "$failures" -gt 1 ]; then
        seconds=$((failures > 6 ? LONGEST_SECONDS : 1 << (failures - 1)))
        echo "drover has failed $failures times in a row; starting it again in $seconds s"
        sleep "$seconds"
    fi
    started=$(now)
    ;;
note)
    if [ "$SERVICE_RESULT" = success ]; then
        failures=0
    elif [ $(($(now) - started)) -ge "$HEALTHY_SECONDS" ]; then
        failures=1
    else
        failures=$((failures + 1))
    fi
    ;;
esac
echo "$failures $started" >"$record"
