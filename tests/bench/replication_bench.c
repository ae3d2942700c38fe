// What replication costs and how true it keeps a client, with no sockets in the way.

#include "base/memory.h"
#include "bench/bench.h"
#include "bench/mute_clients.h"
#include "bench/worlds.h"
#include "unit/net/network.h"
#include "unit/net/stage.h"

enum {
    FLOCKING_TICKS = 30 * TICKS_PER_SECOND,
    SETTLING_TICKS = 2 * TICKS_PER_SECOND,
    MEASURED_TICKS = 5 * TICKS_PER_SECOND,
    CLIENTS = 1000,
    STILL_ACTORS = 10000,
    WATCHERS = 8,
};

static Replication *create_replication(const View *view)
{
    ReplicationOptions options = replication_default_options();
    options.max_connections = LIMIT_CONNECTIONS;
    Replication *replication = replication_create(&options);
    replication_publish(replication, view);
    return replication;
}

static double tick_with_world(World *world, MuteClients *clients)
{
    return mute_clients_tick(clients, world, bench_cpu_seconds).replication_ms;
}

static void measure_spectators(Bench *bench, World *world)
{
    world_step(world, NULL, 0);
    const View *view = world_publish(world);
    Replication *replication = create_replication(view);
    MuteClients clients = mute_clients_scatter(replication, CLIENTS, view);
    double tick_ms = 0;
    for (int i = -SETTLING_TICKS; i < MEASURED_TICKS; i++) {
        double ms = tick_with_world(world, &clients);
        tick_ms += i < 0 ? 0 : ms / MEASURED_TICKS;
    }
    bench_figure(bench, "spectators_tick_ms", tick_ms, AT_MOST(6),
                 "plains with 1,000 spectators, one thread");
    mute_clients_free(&clients);
    replication_destroy(replication);
}

static void measure_cost(Bench *bench, World *world)
{
    world_step(world, NULL, 0);
    const View *view = world_publish(world);
    size_t heap_before = bench_heap_bytes();
    Replication *replication = create_replication(view);
    MuteClients clients = mute_clients_join(replication, CLIENTS, NULL);
    for (int i = 0; i < SETTLING_TICKS; i++) {
        tick_with_world(world, &clients);
    }

    double tick_ms = 0;
    double visible = 0;
    uint64_t bytes_before = mute_clients_bytes(&clients);
    for (int i = 0; i < MEASURED_TICKS; i++) {
        tick_ms += tick_with_world(world, &clients) / MEASURED_TICKS;
        visible += (double)replication_status(replication).visible_actors / MEASURED_TICKS;
    }
    double bytes = (double)(mute_clients_bytes(&clients) - bytes_before);

    bench_figure(bench, "players_tick_ms", tick_ms, AT_MOST(6),
                 "plains with 1,000 wandering players, one thread, inputs included");
    bench_figure(bench, "visible_mean", visible / CLIENTS, NO_GOAL, "actors that a player sees");
    bench_figure(bench, "visible_actor_ns", tick_ms * 1e6 / visible, NO_GOAL, "for each in a tick");
    bench_figure(bench, "player_bytes_per_actor_s",
                 bytes / visible * TICKS_PER_SECOND / MEASURED_TICKS, AT_MOST(28),
                 "messages alone, to a player who runs among the sheep");
    bench_figure(bench, "heap_mb", (double)(bench_heap_bytes() - heap_before) / 1e6, NO_GOAL,
                 "that replication holds");

    mute_clients_free(&clients);
    uint32_t count;
    const Input *leaves = replication_take_inputs(replication, &count);
    world_step(world, leaves, count);
    world_publish(world);
    replication_destroy(replication);
}

// Counts of errors by the millimetre; the last takes all that are larger.
typedef struct Errors {
    uint64_t counts[4000];
    uint64_t total;
} Errors;

static double percentile_cm(const Errors *errors, double share)
{
    uint64_t below = 0;
    uint32_t mm = 0;
    while ((double)(below += errors->counts[mm]) < share * (double)errors->total) {
        mm++;
    }
    return (mm + 1) / 10.0;
}

enum {
    REMEMBERED_TICKS = 32
};

// The truth at each of the last few ticks, since clients draw the past.
typedef struct History {
    ARRAY(Motion) motions[REMEMBERED_TICKS];
} History;

static void remember(History *history, const View *view)
{
    ARRAY_RESIZE(&history->motions[view->tick % REMEMBERED_TICKS], view->motions.count);
    memcpy(history->motions[view->tick % REMEMBERED_TICKS].items, view->motions.items,
           view->motions.count * sizeof(Motion));
}

static void count_errors(const Replica *replica, const History *history, Errors *errors)
{
    Tick drawn = replica_world(replica)->tick - REPLICA_DELAY_TICKS;
    const Motion *truth = history->motions[drawn % REMEMBERED_TICKS].items;
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        if (actor->appeared <= drawn) {
            Vec2 position = replica_sample(replica, actor, (double)drawn).position;
            size_t mm = (size_t)(10 * vec2_distance(position, truth[id_slot(actor->id)].position));
            errors->counts[mm < COUNT_OF(errors->counts) ? mm : COUNT_OF(errors->counts) - 1]++;
            errors->total++;
        }
    }
}

// Spectators in pairs: one on a perfect link, and one at 5% loss and 150 ms.
static void measure_truth(Bench *bench, World *world)
{
    world_step(world, NULL, 0);
    const View *view = world_publish(world);
    Network *network = network_create(NULL, view, 1);
    for (int i = 0; i < 2 * WATCHERS; i++) {
        int pair = i / 2;
        Vec2 viewpoint = vec2_scale(view->size, (float)(pair + 1) / (WATCHERS + 1));
        network_join(
            network,
            (JoinOptions){
                .session = {.spectator = true, .has_viewpoint = true, .viewpoint = viewpoint},
                .conditions = i % 2 ? (LinkConditions){.latency_s = 0.15, .loss = 0.05f}
                                    : (LinkConditions){0}});
    }
    History history = {0};
    Errors *errors = memory_zeroed(2, sizeof(Errors));
    double bytes[2] = {0};
    for (int tick = -SETTLING_TICKS; tick < 2 * MEASURED_TICKS; tick++) {
        uint32_t count;
        network_begin_tick(network, &count);
        world_step(world, NULL, 0);
        view = world_publish(world);
        remember(&history, view);
        network_publish(network, view);
        network_deliver(network);
        for (uint32_t i = 0; i < network->links.count && tick >= 0; i++) {
            const SimLink *link = network->links.items[i];
            count_errors(sim_link_replica(link), &history, &errors[i % 2]);
            double sent =
                (double)replication_connection_status(link->connection).traffic.bytes_sent;
            bytes[i % 2] += tick == 0 ? -sent : tick == 2 * MEASURED_TICKS - 1 ? sent : 0;
        }
    }
    bench_figure(bench, "spectator_bytes_per_actor_s",
                 bytes[0] * TICKS_PER_SECOND / (double)errors[0].total, AT_MOST(24),
                 "messages alone, to a spectator on plains");
    bench_figure(bench, "error_max_cm", percentile_cm(&errors[0], 1), AT_MOST(12), "with no loss");
    bench_figure(bench, "lossy_error_p99_cm", percentile_cm(&errors[1], 0.99), AT_MOST(20),
                 "at 5% loss and 150 ms");
    bench_figure(bench, "lossy_bytes_per_actor_s",
                 bytes[1] * TICKS_PER_SECOND / (double)errors[1].total, NO_GOAL, "on that link");

    SimLink *link = network->links.items[0];
    double actors = replica_actor_count(sim_link_replica(link));
    size_t heap_before = bench_heap_bytes();
    session_destroy(link->session);
    link->session = NULL;
    bench_figure(bench, "session_kb",
                 (double)(heap_before - bench_heap_bytes()) / 1000 * 600 / actors, AT_MOST(160),
                 "a client's replica and all, scaled to 600 actors");

    for (int i = 0; i < REMEMBERED_TICKS; i++) {
        ARRAY_FREE(&history.motions[i]);
    }
    free(errors);
    network_destroy(network);
}

typedef struct StillCost {
    double tick_ms, bytes_per_tick;
} StillCost;

static StillCost measure_still_stage(uint32_t actor_count)
{
    Stage *stage = stage_create((Vec2){7000, 7000});
    for (uint32_t i = 0; i < actor_count; i++) {
        uint32_t row = i / 100;
        ActorId id = stage_spawn(stage, (Vec2){(float)(i % 100) * 70, (float)row * 70});
        stage_set(stage, id, "health", value_number(i));
        stage_set(stage, id, "label", value_text("a sheep that stands still"));
    }
    Replication *replication = create_replication(&stage->view);
    MuteClients clients = mute_clients_join(replication, 1, &stage->start);
    double times_ms[MEASURED_TICKS];
    uint64_t bytes_before = 0;
    for (int tick = -2 * MEASURED_TICKS; tick < MEASURED_TICKS; tick++) {
        bytes_before = tick <= 0 ? mute_clients_bytes(&clients) : bytes_before;
        stage_clear(stage);
        stage_step(stage, NULL, 0);
        mute_clients_think(&clients);
        double started_s = bench_cpu_seconds();
        mute_clients_deliver(&clients);
        replication_publish(replication, &stage->view);
        replication_flush(replication);
        times_ms[tick < 0 ? 0 : tick] = 1000 * (bench_cpu_seconds() - started_s);
    }
    bool saw_all = replication_status(replication).visible_actors == actor_count;
    StillCost cost = {saw_all ? bench_median(times_ms, MEASURED_TICKS) : NAN,
                      (double)(mute_clients_bytes(&clients) - bytes_before) / MEASURED_TICKS};
    mute_clients_free(&clients);
    replication_destroy(replication);
    stage_destroy(stage);
    return cost;
}

static void measure_stillness(Bench *bench)
{
    StillCost full = measure_still_stage(STILL_ACTORS);
    StillCost empty = measure_still_stage(0);
    if (isnan(full.tick_ms)) {
        bench_fail(bench, "the spectator did not see all of the still actors");
        return;
    }
    bench_figure(bench, "still_bytes_per_tick", full.bytes_per_tick - empty.bytes_per_tick,
                 AT_MOST(0.001), "for 10,000 visible actors with unchanging properties, over none");
    bench_figure(bench, "still_tick_ms", full.tick_ms, AT_MOST(0.2), "for the same");
}

static void run(Bench *bench)
{
    measure_stillness(bench);

    Scene *scene = bench_load_scene(bench, "plains");
    if (scene) {
        World *world = bench_create_world(scene, FLOCKING_TICKS);
        measure_truth(bench, world);
        measure_spectators(bench, world);
        measure_cost(bench, world);
        world_destroy(world);
        scene_free(scene);
    }
}

const Benchmark replication_benchmark = {"Replication's time, bytes and error, with no sockets",
                                         run};
