// Replication beside @colyseus/schema. drover replicates a second of a world, and then each peer
// replicates the same positions to the same viewpoints. Each is judged by its median turn.
//
// Both sides count messages alone, 30 a second, with no carrier's headers. The rest favours the
// peer: only drover is timed while it finds what is visible and reads acknowledgements, and only it
// tells of an actor's name, kind and looks.

#include "base/memory.h"
#include "bench/colyseus_peer.h"
#include "bench/mute_clients.h"
#include "bench/worlds.h"
#include "motion/reckoning.h"

enum {
    FLOCKING_TICKS = 30 * TICKS_PER_SECOND,
    VIEWPOINTS = 100,
    TURN_TICKS = TICKS_PER_SECOND,
    WARM_UP_TURNS = 2, // for the first full state, and for Node's compiler
    TURNS = 5,
};

typedef enum Side {
    DROVER,
    PLAIN,
    RECKONING,
    SIDE_COUNT,
} Side;

static const char *const SIDE_NAMES[SIDE_COUNT] = {"drover", "colyseus", "colyseus_reckoning"};
// Plain Colyseus is out only by its rounding to 2 cm on each axis.
static const double LARGEST_ERROR_CM[SIDE_COUNT] = {
    [PLAIN] = 1.42, [RECKONING] = RECKONING_TOLERANCE_CM};

typedef struct Contest {
    World *world;
    MuteClients clients;
    ColyseusWork work;
    ARRAY(Vec2) trace; // of the last turn
    ReplicationCost costs[SIDE_COUNT][TURNS];
} Contest;

static bool is_replicated(const View *view, Slot slot)
{
    return view->actors.items[slot].generation != 0 && !view->actors.items[slot].hidden;
}

static void trace_tick(Contest *contest, const View *view)
{
    contest->work.actors = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (is_replicated(view, slot)) {
            ARRAY_PUSH(&contest->trace, view->motions.items[slot].position);
            contest->work.actors++;
            contest->work.cull_distance_cm = view->actors.items[slot].cull_distance;
        }
    }
    for (uint32_t i = 0; i < VIEWPOINTS; i++) {
        const Connection *connection = contest->clients.items[i].connection;
        ARRAY_PUSH(&contest->trace, replication_connection_status(connection).viewpoint);
    }
}

static ReplicationCost take_our_turn(Contest *contest)
{
    MuteClients *clients = &contest->clients;
    ReplicationCost cost = {.bytes = -(double)mute_clients_bytes(clients)};
    contest->trace.count = 0;
    for (int i = 0; i < TURN_TICKS; i++) {
        mute_clients_think(clients);
        cost.seconds -= bench_cpu_seconds();
        mute_clients_deliver(clients);
        uint32_t count;
        const Input *inputs = replication_take_inputs(clients->replication, &count);
        cost.seconds += bench_cpu_seconds();

        world_step(contest->world, inputs, count);
        const View *view = world_publish(contest->world);

        cost.seconds -= bench_cpu_seconds();
        replication_publish(clients->replication, view);
        replication_flush(clients->replication);
        cost.seconds += bench_cpu_seconds();

        cost.visible += (double)replication_status(clients->replication).visible_actors;
        trace_tick(contest, view);
    }
    cost.bytes += (double)mute_clients_bytes(clients);
    return cost;
}

// Returns what is wrong with the peer's turn, or null.
static const char *judge(Side side, const ReplicationCost *theirs, const ReplicationCost *ours)
{
    if (!(theirs->error_cm <= LARGEST_ERROR_CM[side])) {
        return "gave a client a wrong position";
    }
    return fabs(theirs->visible / ours->visible - 1) < 0.01 ? NULL : "saw other actors than drover";
}

static bool take_turns(Bench *bench, Contest *contest)
{
    ColyseusPeer peers[SIDE_COUNT] = {0};
    const char *fault = NULL;
    for (int turn = -WARM_UP_TURNS; turn < TURNS && !fault; turn++) {
        int kept = turn < 0 ? 0 : turn;
        ReplicationCost ours = contest->costs[DROVER][kept] = take_our_turn(contest);
        for (Side side = PLAIN; side < SIDE_COUNT && !fault; side++) {
            if (turn == -WARM_UP_TURNS) {
                contest->work.reckons = side == RECKONING;
                peers[side] = colyseus_start(&contest->work);
            }
            ReplicationCost *theirs = &contest->costs[side][kept];
            fault = colyseus_take_turn(&peers[side], contest->trace.items, theirs)
                        ? judge(side, theirs, &ours)
                        : "did not answer";
            if (fault) {
                bench_fail(bench, "%s %s", SIDE_NAMES[side], fault);
            }
        }
    }
    for (Side side = PLAIN; side < SIDE_COUNT; side++) {
        colyseus_stop(&peers[side]);
    }
    return !fault;
}

static void report(Bench *bench, const Contest *contest, bool with_players)
{
    const char *suffix = with_players ? "_players" : "";
    double ns[SIDE_COUNT], bytes_per_s[SIDE_COUNT];
    char name[64];
    for (Side side = DROVER; side < SIDE_COUNT; side++) {
        double turn_ns[TURNS], bytes = 0, visible = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            const ReplicationCost *cost = &contest->costs[side][turn];
            turn_ns[turn] = cost->seconds * 1e9 / cost->visible;
            bytes += cost->bytes;
            visible += cost->visible;
        }
        ns[side] = bench_median(turn_ns, TURNS);
        bytes_per_s[side] = bytes / visible * TICKS_PER_SECOND;
        if (side == DROVER) {
            snprintf(name, sizeof name, "visible%s_mean", suffix);
            bench_figure(bench, name, visible / (VIEWPOINTS * TURNS * TURN_TICKS), NO_GOAL,
                         with_players ? "actors that each of 100 running players sees"
                                      : "actors that each of 100 still viewpoints sees");
        }
        snprintf(name, sizeof name, "%s%s_ns", SIDE_NAMES[side], suffix);
        bench_figure(bench, name, ns[side], NO_GOAL, "for each visible actor in a tick");
        snprintf(name, sizeof name, "%s%s_bytes", SIDE_NAMES[side], suffix);
        bench_figure(bench, name, bytes_per_s[side], NO_GOAL, "for each in a second");
    }
    for (Side side = PLAIN; side < SIDE_COUNT; side++) {
        bool has_bar = side == PLAIN && !with_players;
        snprintf(name, sizeof name, "replication_cpu_vs_%s%s", SIDE_NAMES[side], suffix);
        bench_ratio(bench, name, ns[side] / ns[DROVER], has_bar ? AT_LEAST(55) : NO_GOAL,
                    "time for each visible actor");
        snprintf(name, sizeof name, "replication_bytes_vs_%s%s", SIDE_NAMES[side], suffix);
        bench_ratio(bench, name, bytes_per_s[side] / bytes_per_s[DROVER],
                    has_bar ? AT_LEAST(40) : NO_GOAL, "bytes for the same");
    }
}

// Players are the harder work: their views sweep over the sheep, who bolt and so break their
// courses.
static void compare(Bench *bench, World *world, bool with_players)
{
    world_step(world, NULL, 0);
    const View *view = world_publish(world);
    ReplicationOptions options = replication_default_options();
    options.max_connections = VIEWPOINTS;
    Replication *replication = replication_create(&options);
    replication_publish(replication, view);

    Contest contest = {.world = world,
                       .clients = with_players
                                      ? mute_clients_join(replication, VIEWPOINTS, NULL)
                                      : mute_clients_scatter(replication, VIEWPOINTS, view),
                       .work = {.viewpoints = VIEWPOINTS, .turn_ticks = TURN_TICKS}};
    if (take_turns(bench, &contest)) {
        report(bench, &contest, with_players);
    }
    ARRAY_FREE(&contest.trace);
    mute_clients_free(&contest.clients);
    replication_destroy(replication);
}

static void run(Bench *bench)
{
    if (!colyseus_is_installed()) {
        bench_skip(bench, "@colyseus/schema is not installed; \"./dev bench\" installs it");
        return;
    }
    Scene *scene = bench_load_scene(bench, COLYSEUS_FOLDER "/scene.yaml");
    if (scene) {
        World *world = bench_create_world(scene, FLOCKING_TICKS);
        compare(bench, world, false);
        compare(bench, world, true);
        world_destroy(world);
        scene_free(scene);
    }
}

const Benchmark colyseus_benchmark = {"Replication beside @colyseus/schema, on 10,000 sheep", run};
