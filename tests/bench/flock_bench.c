// Whole ticks of the plains, publishing included, once its sheep have formed flocks.
//
// Rivals take short turns and each is judged by its median turn, so that a disturbance falls on all
// of them or on none.

#include <stdio.h>

#include "bench/bench.h"
#include "bench/detour_crowd.h"
#include "common/clock.h"
#include "common/memory.h"
#include "scene/scene.h"
#include "world/flock/crowd.h"
#include "world/world.h"

enum {
    WARM_UP_TICKS = 30 * TICKS_PER_SECOND,
    // A million members cannot wait that long, so all sizes are compared at this age.
    GROWTH_WARM_UP_TICKS = 3 * TICKS_PER_SECOND,
    TURNS = 9,
    PLAINS_MEMBERS = 100000,
    DETOUR_AGENTS = 10000,
};

static const float PLAINS_SIDE_CM = 76700;
static const float SHEEP_RADIUS_CM = 50, NEIGHBOUR_RADIUS_CM = 750;

static float side_for(uint32_t members)
{
    return roundf(PLAINS_SIDE_CM * sqrtf((float)members / PLAINS_MEMBERS));
}

// The plains, or a square with another number of its sheep at its density.
static Scene *load_plains(Bench *bench, uint32_t members)
{
    char text[400];
    double side = side_for(members);
    int size = snprintf(text, sizeof text,
                        "world: {size: [%.0f, %.0f]}\n"
                        "kinds: {sheep: {flock: {cruise_speed: 200}}}\n"
                        "actors:\n"
                        "  - at: [%.1f, %.1f]\n"
                        "    spawner: {kind: sheep, count: %u, spread: [%.0f, %.0f]}\n",
                        side, side, side / 2, side / 2, members, side - 100, side - 100);
    Problems problems = {0};
    Scene *scene = members == PLAINS_MEMBERS
                       ? scene_load("plains", &problems)
                       : scene_load_files(&(SceneFile){"plains", text, (size_t)size}, 1, &problems);
    if (!scene) {
        bench_fail(bench, "%s", problems_describe(&problems));
    }
    problems_free(&problems);
    return scene;
}

// The milliseconds that one took, by this clock.
static double run_ticks(World *world, uint32_t ticks, clockid_t clock)
{
    uint64_t start_ns = clock_read_ns(clock);
    for (uint32_t i = 0; i < ticks; i++) {
        world_step(world, NULL, 0);
        world_publish(world);
    }
    return ms_from_ns(clock_read_ns(clock) - start_ns) / ticks;
}

static World *create_warm(const Scene *scene, uint32_t ticks)
{
    WorldOptions options = world_default_options(scene);
    World *world = world_create(scene, &options);
    world_publish(world);
    run_ticks(world, ticks, CLOCK_MONOTONIC);
    return world;
}

// Steps the world once more, for a view of it.
static const View *look_at(World *world)
{
    world_step(world, NULL, 0);
    return world_publish(world);
}

static bool is_member(const View *view, Slot slot)
{
    const ViewActor *actor = &view->actors.items[slot];
    return actor->generation != 0 && actor->neighbour_radius > 0;
}

// By brute force, over every hundredth member.
static double mean_neighbours(const View *view)
{
    uint64_t members = 0, neighbours = 0;
    const Motion *motions = view->motions.items;
    for (Slot slot = 1; slot < view->actors.count; slot += 100) {
        members += is_member(view, slot);
        for (Slot other = 0; is_member(view, slot) && other < view->actors.count; other++) {
            neighbours += vec2_distance_squared(motions[slot].position, motions[other].position) <=
                              NEIGHBOUR_RADIUS_CM * NEIGHBOUR_RADIUS_CM &&
                          is_member(view, other);
        }
    }
    return (double)neighbours / (double)members;
}

typedef struct Rival {
    World *world; // null if it cannot run here
    double turn_ms[TURNS];
    double tick_ms;
} Rival;

static World *restore(Bench *bench, const Scene *scene, const Bytes *saved, Simd simd,
                      Workers *workers)
{
    WorldOptions options = {.seed = scene->seed, .simd = simd, .workers = workers};
    Error error;
    World *world = world_restore(scene, &options, saved->items, saved->count, &error);
    if (!world) {
        bench_fail(bench, "%s", error.message);
        return NULL;
    }
    world_publish(world);
    run_ticks(world, 1, CLOCK_MONOTONIC);
    return world;
}

// Runs worlds that start alike, checks that they end alike, and destroys them.
static void race(Bench *bench, Rival *rivals, uint32_t count, uint32_t ticks, clockid_t clock)
{
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        for (uint32_t i = 0; i < count; i++) {
            rivals[i].turn_ms[turn] =
                rivals[i].world ? run_ticks(rivals[i].world, ticks, clock) : 0;
        }
    }
    uint64_t hash = rivals[0].world ? world_hash(rivals[0].world) : 0;
    for (uint32_t i = 0; i < count; i++) {
        rivals[i].tick_ms = bench_median(rivals[i].turn_ms, TURNS);
        if (rivals[i].world) {
            if (world_hash(rivals[i].world) != hash) {
                bench_fail(bench, "worlds that started alike have come apart");
            }
            world_destroy(rivals[i].world);
        }
    }
}

static void compare_widths(Bench *bench, const Scene *scene, const Bytes *saved)
{
    Rival rivals[SIMD_COUNT] = {0};
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        rivals[simd].world =
            simd_is_available(simd) ? restore(bench, scene, saved, simd, NULL) : NULL;
    }
    race(bench, rivals, SIMD_COUNT, 5, CLOCK_THREAD_CPUTIME_ID);
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        if (rivals[simd].tick_ms == 0) {
            continue;
        }
        char name[40];
        snprintf(name, sizeof name, "tick_%s_ms", SIMD_NAMES[simd]);
        bench_figure(bench, name, rivals[simd].tick_ms, NO_GOAL, "100,000 sheep, one thread");
        if (simd != SIMD_SCALAR) {
            snprintf(name, sizeof name, "flock_%s_vs_scalar", SIMD_NAMES[simd]);
            bench_ratio(bench, name, rivals[SIMD_SCALAR].tick_ms / rivals[simd].tick_ms,
                        simd == SIMD_AVX2 ? AT_LEAST(4) : NO_GOAL, "the whole tick");
        }
    }
}

static void compare_threads(Bench *bench, const Scene *scene, const Bytes *saved)
{
    Workers *workers = workers_create(2);
    Simd simd = simd_choose();
    Rival rivals[2] = {{.world = restore(bench, scene, saved, simd, NULL)},
                       {.world = restore(bench, scene, saved, simd, workers)}};
    race(bench, rivals, 2, 15, CLOCK_MONOTONIC);
    bench_figure(bench, "tick_2_threads_ms", rivals[1].tick_ms, NO_GOAL, "by the clock");
    bench_ratio(bench, "flock_2_threads_vs_1", rivals[0].tick_ms / rivals[1].tick_ms, NO_GOAL,
                "the whole tick");
    workers_destroy(workers);
}

static void measure_plains(Bench *bench, const Scene *scene)
{
    World *world = create_warm(scene, WARM_UP_TICKS);
    bench_figure(bench, "neighbours_mean", mean_neighbours(look_at(world)), NO_GOAL,
                 "of a sheep after 30 s, itself included");
    Bytes saved = {0};
    world_save(world, &saved);
    world_destroy(world);
    compare_widths(bench, scene, &saved);
    compare_threads(bench, scene, &saved);
    ARRAY_FREE(&saved);
}

// Detour's agents start where the sheep are, going their way.
static DetourCrowd *copy_to_detour(const View *view)
{
    DetourAgent *agents = memory_zeroed(view->actors.count, sizeof *agents);
    uint32_t count = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        Motion motion = view->motions.items[slot];
        if (is_member(view, slot)) {
            agents[count++] = (DetourAgent){motion.position.x, motion.position.y, motion.velocity.x,
                                            motion.velocity.y};
        }
    }
    DetourCrowd *crowd =
        detour_crowd_create(view->size.x, SHEEP_RADIUS_CM, MEETING_RANGE_CM, agents, count);
    free(agents);
    return crowd;
}

static double run_detour(DetourCrowd *crowd, uint32_t ticks)
{
    double start_s = bench_cpu_seconds();
    for (uint32_t i = 0; i < ticks; i++) {
        detour_crowd_step(crowd, TICK_SECONDS);
    }
    return (bench_cpu_seconds() - start_s) * 1000 / ticks;
}

static void compare_with_detour(Bench *bench, const Scene *scene)
{
    World *world = create_warm(scene, WARM_UP_TICKS);
    DetourCrowd *crowd = copy_to_detour(look_at(world));
    if (!crowd) {
        bench_fail(bench, "DetourCrowd refused the agents");
        world_destroy(world);
        return;
    }
    run_detour(crowd, 15); // to come up to speed
    double ours_ms[TURNS], theirs_ms[TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        ours_ms[turn] = run_ticks(world, 10, CLOCK_THREAD_CPUTIME_ID);
        theirs_ms[turn] = run_detour(crowd, 10);
    }
    if (detour_crowd_mean_speed(crowd) < 50) {
        bench_fail(bench, "DetourCrowd's agents are not moving");
    }
    double ours = bench_median(ours_ms, TURNS), theirs = bench_median(theirs_ms, TURNS);
    bench_figure(bench, "drover_agent_steps_per_s", DETOUR_AGENTS * 1000 / ours, NO_GOAL,
                 "10,000 sheep, one thread");
    bench_figure(bench, "detourcrowd_agent_steps_per_s", DETOUR_AGENTS * 1000 / theirs, NO_GOAL,
                 "the same start, with its cheapest avoidance");
    bench_ratio(bench, "flock_vs_detourcrowd", theirs / ours, AT_LEAST(25), "agent-steps a second");
    detour_crowd_destroy(crowd);
    world_destroy(world);
}

static void measure_growth(Bench *bench)
{
    static const uint32_t SIZES[] = {10000, 100000, 1000000};
    double member_ns[COUNT_OF(SIZES)];
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Scene *scene = load_plains(bench, SIZES[i]);
        if (!scene) {
            return;
        }
        size_t bytes_before = bench_heap_bytes();
        World *world = create_warm(scene, GROWTH_WARM_UP_TICKS);
        double turn_ms[TURNS];
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            turn_ms[turn] = run_ticks(world, 2, CLOCK_THREAD_CPUTIME_ID);
        }
        member_ns[i] = bench_median(turn_ms, TURNS) * NS_PER_MS / SIZES[i];

        char name[40];
        snprintf(name, sizeof name, "member_of_%u_ns", SIZES[i]);
        bench_figure(bench, name, member_ns[i], NO_GOAL, "a tick, for each member, after 3 s");
        snprintf(name, sizeof name, "member_of_%u_bytes", SIZES[i]);
        bench_figure(bench, name, (double)(bench_heap_bytes() - bytes_before) / SIZES[i],
                     AT_MOST(300), "all that the world and its view allocate");
        world_destroy(world);
        scene_free(scene);
    }
    bench_figure(bench, "growth_factor", member_ns[2] / member_ns[0], AT_MOST(1.5),
                 "a member's time among 1,000,000 over that among 10,000; 1 is linear");
}

static void run(Bench *bench)
{
    Scene *plains = load_plains(bench, PLAINS_MEMBERS);
    Scene *small = load_plains(bench, DETOUR_AGENTS);
    if (plains && small) {
        measure_plains(bench, plains);
        compare_with_detour(bench, small);
        measure_growth(bench);
    }
    scene_free(plains);
    scene_free(small);
}

const Benchmark flock_benchmark = {"the tick of the plains, by width, threads and size", run};
