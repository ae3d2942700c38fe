// How a tick with players grows, in the usual case and in the worst: the world and replication,
// with no sockets. All players join in the first tick, and the sheep have had no time to form
// flocks.

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bench/mute_clients.h"
#include "bench/worlds.h"
#include "os/clock.h"

enum {
    TICKS = 45 // that are timed, once everybody has had a first look around
};

typedef struct Case {
    const char *name;
    uint32_t sheep, players;
    bool in_one_spot; // they start there, and mill about
    uint32_t threads;
} Case;

static const Case CASES[] = {
    {"tenth", PLAINS_SHEEP / 10, 100, false, 1},
    {"usual", PLAINS_SHEEP, 1000, false, 1},
    {"usual_two_threads", PLAINS_SHEEP, 1000, false, 2},
    {"most_players", PLAINS_SHEEP, LIMIT_CONNECTIONS, false, 1},
    {"ten_times_the_sheep", 10 * PLAINS_SHEEP, 1000, false, 1},
    {"tenth_in_one_spot", PLAINS_SHEEP / 10, 100, true, 1},
    {"usual_in_one_spot", PLAINS_SHEEP, 1000, true, 1},
};

static void report(Bench *bench, const Case *what, const char *name, double value,
                   const char *meaning)
{
    char whole_name[96];
    snprintf(whole_name, sizeof whole_name, "%s_%s", what->name, name);
    bench_figure(bench, whole_name, value, NO_GOAL, meaning);
}

static void measure_ticks(Bench *bench, const Case *what, World *world, MuteClients *clients)
{
    double (*read_clock_s)(void) = what->threads > 1 ? clock_now_seconds : bench_cpu_seconds;
    double joining_ms = 0, world_ms[TICKS], replication_ms[TICKS];
    for (uint32_t tick = 0; tick < 15 + what->players / 30; tick++) {
        TickCost cost = mute_clients_tick(clients, world, read_clock_s);
        joining_ms = fmax(joining_ms, cost.world_ms + cost.replication_ms);
    }
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        TickCost cost = mute_clients_tick(clients, world, read_clock_s);
        world_ms[tick] = cost.world_ms;
        replication_ms[tick] = cost.replication_ms;
    }
    double visible = (double)replication_status(clients->replication).visible_actors;
    report(bench, what, "world_ms", bench_median(world_ms, TICKS), "a steady tick");
    report(bench, what, "replication_ms", bench_median(replication_ms, TICKS), "the same");
    report(bench, what, "joining_ms", joining_ms, "both, in the worst tick of all joining at once");
    report(bench, what, "visible_mean", visible / what->players, "actors that a player sees");
}

static void measure(Bench *bench, const Case *what, const Scene *scene)
{
    size_t heap_before = bench_heap_bytes();
    WorldOptions world_options = world_default_options(scene);
    ReplicationOptions options = replication_default_options();
    options.max_connections = what->players;
    options.workers = world_options.workers = workers_create(what->threads);
    World *world = world_create(scene, &world_options);
    world_step(world, NULL, 0); // the first takes its memory from the system
    Replication *replication = replication_create(&options);
    replication_publish(replication, world_publish(world));
    MuteClients clients = mute_clients_join(replication, what->players, NULL);
    clients.mill_about = what->in_one_spot;

    measure_ticks(bench, what, world, &clients);
    report(bench, what, "heap_mb", (double)(bench_heap_bytes() - heap_before) / 1e6, "of both");

    mute_clients_free(&clients);
    replication_destroy(replication);
    world_destroy(world);
    workers_destroy(options.workers);
}

static void run(Bench *bench)
{
    for (const Case *what = CASES; what < CASES + COUNT_OF(CASES); what++) {
        Arena arena = {0};
        const char *text = bench_plains_text(
            what->sheep,
            what->in_one_spot ? "  - {at: [12000, 12000], player_start: {spread: 0}}\n" : "",
            &arena);
        Scene *scene = bench_load_files(bench, &(SceneFile){"plains.yaml", text, strlen(text)}, 1);
        if (scene) {
            measure(bench, what, scene);
        }
        scene_free(scene);
        arena_free(&arena);
    }
}

const Benchmark growth_benchmark = {"a tick with players at ten times the size, and at its worst",
                                    run};
