// The page's painter beside the last release's. client/web/test/browser/paint_race.ts runs both in
// Chromium and prints their times.

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "bench/bench.h"

enum {
    STATUS_LACKS_A_TOOL = 77,
};

static void run(Bench *bench)
{
    // NOLINTNEXTLINE(cert-env33-c): the command is fixed when this is built
    FILE *race = popen("'" BENCH_SOURCE "/tests/bench/page_race.sh' '" BENCH_PROGRAMS "'", "r");
    char line[160] = "";
    bool has_line = race && fgets(line, sizeof line, race);
    int status = race ? pclose(race) : -1;
    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_LACKS_A_TOOL) {
        bench_skip(bench, "it needs the page, Chromium and git's history");
        return;
    }
    char *rest = line;
    double ours_ms = strtod(rest, &rest);
    double release_ms = strtod(rest, &rest);
    if (!has_line || status != 0 || !(ours_ms > 0 && release_ms > 0)) {
        bench_fail(bench, "the race in Chromium did not finish");
        return;
    }
    bench_figure(bench, "frame_ms", ours_ms, NO_GOAL, "2,000 sprites on a full tile map");
    bench_figure(bench, "release_frame_ms", release_ms, NO_GOAL, "2,000 sheep in release 0.1.0");
    bench_ratio(bench, "page_paint_vs_release", release_ms / ours_ms, AT_LEAST(0.5),
                "the release's time for a frame, over today's");
}

const Benchmark page_benchmark = {"the page's painter beside the last release's", run};
