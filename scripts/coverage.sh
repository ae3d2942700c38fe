#!/usr/bin/env bash
# coverage.sh BUILD: prints line coverage by folder, from the counts that tests left in BUILD.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
report=$1/report
mkdir -p "$report"

# A source that has been moved or removed leaves notes behind, which gcov cannot follow.
ninja -C "$1" -t cleandead >/dev/null
find "$1" -name '*.gcno' -print0 | while read -rd '' notes; do
    [[ -e ${notes%.gcno}.o ]] || rm "$notes"
done

# Threads share counters without locks, so gcov may derive a negative count, which gcovr cannot parse.
cd "$root"
gcovr "$1"/{common,proto,server,client} --filter '(common|proto|server|client)/' \
    --gcov-ignore-parse-errors -j "$(nproc)" --json "$report/counts.json"

# A header was compiled through its module's link (cmake/Modules.cmake). Give it its own path back.
for link in "$1"/include/*/*; do
    seen=$(realpath --no-symlinks --relative-to=. "$link")
    sed -i "s|\"$seen/|\"$(realpath --relative-to=. "$link")/|g" "$report/counts.json"
done
gcovr --add-tracefile "$report/counts.json" --filter '(common|proto|server|client)/' \
    --html-details "$report/index.html" --txt "$report/lines.txt" --csv "$report/files.csv"

awk -F, '
    function row(name, lines, reached) {
        return sprintf("%-24s %6d of %6d lines  %5.1f%%", name, reached, lines, 100 * reached / lines)
    }
    NR > 1 && $2 > 0 {
        sub("/[^/]*$", "", $1)
        lines[$1] += $2; reached[$1] += $3; all_lines += $2; all_reached += $3
    }
    END {
        for (folder in lines)
            print row(folder, lines[folder], reached[folder]) | "sort"
        close("sort")
        print row("all", all_lines, all_reached)
    }' "$report/files.csv"
echo "Line by line: $report/index.html"
