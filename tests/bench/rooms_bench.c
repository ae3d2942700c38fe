// What a room costs, with people in it and with none. The bots open the rooms, as visitors would,
// and share the machine with the server.

#include <unistd.h>

#include "base/arena.h"
#include "bench/served.h"

enum {
    BUSY_ROOMS = 100,
    PLAYERS_IN_EACH = 8,
    EMPTY_ROOMS = 1000,
    RAMP_S = 10,
    MEASURED_S = 30,
    SETTLE_S = 3,
};

static bool start(Bench *bench, Served *served, uint32_t rooms, uint32_t players, Arena *arena)
{
    const char *const arguments[] = {"meadow", arena_format(arena, "--max-rooms=%u", rooms + 1),
                                     arena_format(arena, "--max-players=%u", players), NULL};
    return served_start(bench, served, arguments);
}

// Null, after bench_fail(), unless every bot got in and stayed.
static json_t *fill(Bench *bench, const Served *served, uint32_t rooms, uint32_t players,
                    uint32_t stay_s, Arena *arena)
{
    const char *const arguments[] = {arena_format(arena, "--rooms=%u", rooms),
                                     arena_format(arena, "--bots=%u", players),
                                     arena_format(arena, "--ramp=%d", RAMP_S),
                                     arena_format(arena, "--duration=%u", RAMP_S + stay_s), NULL};
    json_t *report = served_send_bots(bench, served, arguments, RAMP_S);
    if (report &&
        (served_value(report, "connected") != players || served_value(report, "dropped") != 0)) {
        bench_fail(bench, "not all of %u bots stayed in their %u rooms", players, rooms);
        json_decref(report);
        return NULL;
    }
    return report;
}

static void measure_busy_rooms(Bench *bench, Arena *arena)
{
    const uint32_t players = BUSY_ROOMS * PLAYERS_IN_EACH;
    Served served;
    bool has_started = start(bench, &served, BUSY_ROOMS, players, arena);
    double bare_mb = served_peak_mb(&served);
    json_t *report =
        has_started ? fill(bench, &served, BUSY_ROOMS, players, MEASURED_S, arena) : NULL;
    served_stop(&served);
    if (!report) {
        return;
    }
    served_figure(bench, report, "late_ticks_percent", AT_MOST(1),
                  "of all rooms' ticks, in 100 meadows of 8 players");
    served_figure(bench, report, "bots_late_percent", NO_GOAL, "of the bots' own turns");
    bench_figure(bench, "room_mb", (served_value(report, "server_mb") - bare_mb) / BUSY_ROOMS,
                 AT_MOST(1), "the server's growth for each, with its players");
    bench_figure(bench, "room_cpu_us", 1000 * served_value(report, "server_cpu_ms") / BUSY_ROOMS,
                 NO_GOAL, "the server's processor time for a tick of each");
    json_decref(report);
}

static void measure_empty_rooms(Bench *bench, Arena *arena)
{
    Served served;
    json_t *report = start(bench, &served, EMPTY_ROOMS, EMPTY_ROOMS, arena)
                         ? fill(bench, &served, EMPTY_ROOMS, EMPTY_ROOMS, SETTLE_S, arena)
                         : NULL;
    if (report) {
        sleep(SETTLE_S);
        double before_ms = served_cpu_ms(&served);
        sleep(MEASURED_S);
        bench_figure(bench, "empty_core_percent",
                     100 * (served_cpu_ms(&served) - before_ms) / (1000 * MEASURED_S), AT_MOST(1),
                     "of one core, for 1,000 empty meadows and the main one");
    }
    json_decref(report);
    served_stop(&served);
}

static void run(Bench *bench)
{
    Arena arena = {0};
    measure_busy_rooms(bench, &arena);
    measure_empty_rooms(bench, &arena);
    arena_free(&arena);
}

const Benchmark rooms_benchmark = {"100 rooms of 8 players, and 1,000 empty ones", run};
