// How far the headline can be pushed: in players, and then in sheep. Each trial is a fresh server
// with the bots on the same machine, so the result is what the two carry together. A load holds
// if it meets all that the headline must, for 30 s after its warm-up.

#include <stdio.h>
#include <unistd.h>

#include "bench/served.h"
#include "bench/worlds.h"
#include "common/limits.h"

enum {
    PLAYERS = 1000,
    PLAYER_STEP = 250,
    SHEEP_STEP = 25000,
    MOST_SHEEP = 375000,
};

static bool holds(Bench *bench, uint32_t sheep, uint32_t players)
{
    char path[] = "/tmp/drover-plains-XXXXXX.yaml";
    int file = mkstemps(path, sizeof ".yaml" - 1);
    if (file < 0) {
        bench_fail(bench, "cannot make %s", path);
        return false;
    }
    Arena arena = {0};
    dprintf(file, "%s", bench_plains_text(sheep, "", &arena));
    close(file);
    json_t *report =
        served_wander(bench, (Wandering){path, .bots = players, .ramp_s = 30, .measured_s = 30});
    unlink(path);

    double late_percent = served_value(report, "late_ticks_percent");
    bool has_held = late_percent <= 1 && served_value(report, "connected") == players &&
                    served_value(report, "dropped") == 0 &&
                    served_value(report, "server_mb") < 250 &&
                    served_value(report, "bytes_per_actor_s") <= 30 &&
                    served_value(report, "bots_late_percent") <= 1;
    if (report) {
        bench_figure(bench,
                     arena_format(&arena, "late_percent_%u_sheep_%u_players", sheep, players),
                     late_percent, NO_GOAL, has_held ? "it holds" : "it does not hold");
    }
    json_decref(report);
    arena_free(&arena);
    return has_held;
}

static bool holds_players(Bench *bench, uint32_t players)
{
    return holds(bench, PLAINS_SHEEP, players);
}

static bool holds_sheep(Bench *bench, uint32_t sheep)
{
    return holds(bench, sheep, PLAYERS);
}

// The largest multiple of `step`, up to `most`, that held; 0 if none did.
static uint32_t bisect(Bench *bench, bool (*holds_so_many)(Bench *, uint32_t), uint32_t step,
                       uint32_t most)
{
    uint32_t held = 0, broken = most / step + 1;
    while (broken - held > 1) {
        uint32_t middle = (held + broken) / 2;
        *(holds_so_many(bench, middle * step) ? &held : &broken) = middle;
    }
    return held * step;
}

static void run(Bench *bench)
{
    if (!bench_was_named(bench)) {
        bench_skip(bench, "it takes ten minutes; run \"./dev bench capacity\"");
        return;
    }
    bench_figure(bench, "most_players",
                 bisect(bench, holds_players, PLAYER_STEP, LIMIT_CONNECTIONS), AT_LEAST(PLAYERS),
                 "among 100,000 sheep");
    bench_figure(bench, "most_sheep", bisect(bench, holds_sheep, SHEEP_STEP, MOST_SHEEP),
                 AT_LEAST(PLAINS_SHEEP), "at the same density, with 1,000 players");
}

const Benchmark capacity_benchmark = {
    "the most players, and the most sheep, with at most 1% of ticks late", run};
