// How far the headline can be pushed: in players, in sheep, and in small rooms. Each trial is a
// fresh server with the bots on the same machine, so the result is what the two carry together. A
// load holds if it meets all that the headline must, for 30 s after its warm-up.

#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"
#include "bench/served.h"
#include "bench/worlds.h"

enum {
    PLAYERS = 1000,
    PLAYER_STEP = 250,
    SHEEP_STEP = 25000,
    MOST_SHEEP = 1000000,
    AIMED_SHEEP = 150000,
    AIMED_PLAYERS = 1500,
    ROOMS = 250,
    ROOM_STEP = 50,
    PLAYERS_IN_A_ROOM = 8,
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

static bool holds_rooms(Bench *bench, uint32_t rooms)
{
    Meadows meadows = {rooms,           rooms * PLAYERS_IN_A_ROOM, .ramp_s = 15,
                       .warm_up_s = 15, .measured_s = 30,          .behaviour = "herd"};
    json_t *report = served_meadows(bench, meadows);
    double late_percent = served_value(report, "late_ticks_percent");
    bool has_held = late_percent <= 1 && served_value(report, "connected") == meadows.bots &&
                    served_value(report, "dropped") == 0 &&
                    served_value(report, "bots_late_percent") <= 1;
    if (report) {
        char name[64];
        snprintf(name, sizeof name, "late_percent_%u_rooms", rooms);
        bench_figure(bench, name, late_percent, NO_GOAL,
                     has_held ? "it holds" : "it does not hold");
    }
    json_decref(report);
    return has_held;
}

// Goes up from the headline's number while that holds, or down until it does. 0 if none does.
static uint32_t search(Bench *bench, bool (*holds_so_many)(Bench *, uint32_t), bool headline_holds,
                       uint32_t count, uint32_t step, uint32_t most)
{
    if (headline_holds) {
        while (count + step <= most && holds_so_many(bench, count + step)) {
            count += step;
        }
        return count;
    }
    do {
        count -= step;
    } while (count > 0 && !holds_so_many(bench, count));
    return count;
}

static void run(Bench *bench)
{
    if (!bench_was_named(bench)) {
        bench_skip(bench, "it takes a minute for each trial; run \"./dev bench capacity\"");
        return;
    }
    bool headline_holds = holds(bench, PLAINS_SHEEP, PLAYERS);
    bench_figure(
        bench, "most_players",
        search(bench, holds_players, headline_holds, PLAYERS, PLAYER_STEP, LIMIT_CONNECTIONS),
        AT_LEAST(PLAYERS), "among 100,000 sheep");
    bench_figure(bench, "most_sheep",
                 search(bench, holds_sheep, headline_holds, PLAINS_SHEEP, SHEEP_STEP, MOST_SHEEP),
                 AT_LEAST(PLAINS_SHEEP), "at the same density, with 1,000 players");
    bench_figure(bench, "holds_the_aim", holds(bench, AIMED_SHEEP, AIMED_PLAYERS), AT_LEAST(1),
                 "150,000 sheep with 1,500 players; 1 if it does");
    bench_figure(bench, "most_rooms",
                 search(bench, holds_rooms, holds_rooms(bench, ROOMS), ROOMS, ROOM_STEP,
                        LIMIT_CONNECTIONS / PLAYERS_IN_A_ROOM),
                 AT_LEAST(ROOMS), "meadows, each with 8 players who herd");
}

const Benchmark capacity_benchmark = {
    "the most players, sheep and rooms, with at most 1% of ticks late", run};
