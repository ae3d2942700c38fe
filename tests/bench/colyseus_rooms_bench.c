// Many small rooms, beside a whole Colyseus server that hosts as many. Each server has its real
// clients on loopback, and what is compared is its process's time on the processor. They take
// turns, so that a slow minute of the machine falls on all.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "bench/colyseus_peer.h"
#include "bench/served.h"

enum {
    ROOMS = 20,
    PLAYERS_IN_EACH = 8,
    PLAYERS = ROOMS * PLAYERS_IN_EACH,
    SHEEP = 200, // as the meadow has
    ROUNDS = 3,
    RAMP_S = 3,
    WARM_UP_S = 12, // for Node's compiler, and for the sheep to gather
    MEASURED_S = 12,
    OLDEST_NODE = 22,
};

// Takes the report. NaN, after bench_fail(), unless every client got in and stayed.
static double room_cpu_us(Bench *bench, json_t *report, const char *whose)
{
    bool is_whole =
        served_value(report, "connected") == PLAYERS && served_value(report, "dropped") == 0;
    double us = is_whole ? 1000 * served_value(report, "server_cpu_ms") / ROOMS : NAN;
    if (report && !is_whole) {
        bench_fail(bench, "not all of %s %d clients stayed", whose, PLAYERS);
    }
    json_decref(report);
    return us;
}

static double measure_drover(Bench *bench, bool is_over_websocket)
{
    Meadows meadows = {ROOMS, PLAYERS, RAMP_S, WARM_UP_S, MEASURED_S, "wander", is_over_websocket};
    return room_cpu_us(bench, served_meadows(bench, meadows), "drover's");
}

// A peer that ticked more slowly than 30 times a second would seem the cheaper for it.
static double measure_colyseus(Bench *bench, const char *node, double *patches_per_s)
{
    Arena arena = {0};
    static const char SERVER[] = COLYSEUS_FOLDER "/rooms_server.js";
    static const char CLIENTS[] = COLYSEUS_FOLDER "/rooms_clients.js";
    const char *const server[] = {node, SERVER, arena_format(&arena, "%d", SHEEP),
                                  arena_format(&arena, "%d", PLAYERS_IN_EACH), NULL};
    Served served;
    json_t *report = NULL;
    if (served_start_program(bench, &served, server)) {
        const char *const clients[] = {node,
                                       CLIENTS,
                                       arena_format(&arena, "127.0.0.1:%d", served.port),
                                       arena_format(&arena, "%d", ROOMS),
                                       arena_format(&arena, "%d", PLAYERS_IN_EACH),
                                       arena_format(&arena, "%d", WARM_UP_S + MEASURED_S),
                                       NULL};
        report = served_send_program(bench, &served, clients, WARM_UP_S);
    }
    served_stop(&served);
    arena_free(&arena);
    if (report &&
        (served_value(report, "rooms") != ROOMS || served_value(report, "joined_s") > WARM_UP_S ||
         served_value(report, "visible_mean") != SHEEP + PLAYERS_IN_EACH)) {
        bench_fail(bench, "Colyseus's clients were not in %d full meadows in time", ROOMS);
    }
    *patches_per_s = served_value(report, "patches_per_s");
    return room_cpu_us(bench, report, "Colyseus's");
}

// 0 if it does not run.
static long find_node_version(const char *node)
{
    FILE *output = tmpfile();
    char text[32] = "";
    if (output && served_await_program((const char *const[]){node, "--version", NULL}, output)) {
        fread(text, 1, sizeof text - 1, output);
    }
    if (output) {
        fclose(output);
    }
    return text[0] == 'v' ? strtol(text + 1, NULL, 10) : 0;
}

static void run(Bench *bench)
{
    const char *chosen = getenv("DROVER_NODE"), *node = chosen ? chosen : "node";
    if (access(COLYSEUS_FOLDER "/node_modules/@colyseus/core", F_OK) != 0 ||
        find_node_version(node) < OLDEST_NODE) {
        bench_skip(bench, "it needs \"npm ci\" in %s, and Node %d as `node` or $DROVER_NODE",
                   COLYSEUS_FOLDER, OLDEST_NODE);
        return;
    }
    setenv("NODE_ENV", "production", 1);
    double ws_us[ROUNDS], peer_us[ROUNDS], enet_us[ROUNDS], patches_per_s[ROUNDS];
    double ws_ratios[ROUNDS], enet_ratios[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        ws_us[i] = measure_drover(bench, true);
        peer_us[i] = measure_colyseus(bench, node, &patches_per_s[i]);
        enet_us[i] = measure_drover(bench, false);
        if (isnan(ws_us[i] + peer_us[i] + enet_us[i])) {
            return;
        }
        ws_ratios[i] = peer_us[i] / ws_us[i];
        enet_ratios[i] = peer_us[i] / enet_us[i];
    }
    bench_figure(bench, "ws_room_cpu_us", bench_median(ws_us, ROUNDS), NO_GOAL,
                 "drover's processor time for a tick of each room, over WebSocket");
    bench_figure(bench, "enet_room_cpu_us", bench_median(enet_us, ROUNDS), NO_GOAL, "over ENet");
    bench_figure(bench, "colyseus_room_cpu_us", bench_median(peer_us, ROUNDS), NO_GOAL,
                 "Colyseus's, over WebSocket");
    bench_figure(bench, "colyseus_patches_per_s", bench_median(patches_per_s, ROUNDS), NO_GOAL,
                 "that each of its clients got, of 30");
    bench_ratio(bench, "rooms_vs_colyseus_ws", bench_median(ws_ratios, ROUNDS), AT_LEAST(3),
                "the server's processor time for 20 meadows of 8");
    bench_ratio(bench, "rooms_vs_colyseus_enet", bench_median(enet_ratios, ROUNDS), AT_LEAST(5),
                "the same, with drover over ENet");
}

const Benchmark colyseus_rooms_benchmark = {"20 meadows of 8, beside a whole Colyseus server", run};
