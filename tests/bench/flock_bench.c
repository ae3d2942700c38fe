// Whole ticks of the plains, publishing included, once its sheep have formed flocks.
//
// Rivals take short turns and each is judged by its median turn, so that a disturbance falls on all
// of them or on none.

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bench/bench.h"
#include "bench/detour_crowd.h"
#include "bench/flock_floors.h"
#include "os/clock.h"

enum {
    WARM_UP_TICKS = 30 * TICKS_PER_SECOND,
    // A million members cannot wait that long, so all sizes are compared at this age.
    GROWTH_WARM_UP_TICKS = 3 * TICKS_PER_SECOND,
    CLUMP_TICKS = TICKS_PER_SECOND,
    TURNS = 9,
    HERDERS = 1000,
    DETOUR_AGENTS = 10000,
};

static const float SHEEP_RADIUS_CM = 50, NEIGHBOUR_RADIUS_CM = 750;

static Scene *load_text(Bench *bench, const char *text)
{
    return bench_load_files(bench, &(SceneFile){"plains", text, strlen(text)}, 1);
}

static Scene *load_plains(Bench *bench, uint32_t sheep)
{
    Arena arena = {0};
    Scene *scene = load_text(bench, bench_plains_text(sheep, "", &arena));
    arena_free(&arena);
    return scene;
}

static Scene *load_clump(Bench *bench, uint32_t sheep)
{
    char text[200];
    snprintf(text, sizeof text,
             "world: {size: [80000, 80000]}\n"
             "kinds: {sheep: {flock: {cruise_speed: 200}}}\n"
             "actors: [{at: [40000, 40000], spawner: {kind: sheep, count: %u}}]\n",
             sheep);
    return load_text(bench, text);
}

static Plains open_warm(const Scene *scene, uint32_t herders, uint32_t ticks)
{
    Plains plains = plains_open(scene, herders);
    plains_run(&plains, ticks, CLOCK_MONOTONIC);
    return plains;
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
    Plains plains; // not open if it cannot run here
    double turn_ms[TURNS], turn_cpu_ms[TURNS];
    double tick_ms, tick_cpu_ms;
} Rival;

// Runs worlds that start alike, checks that they end alike, and closes them.
static void race(Bench *bench, Rival *rivals, uint32_t count, uint32_t ticks, clockid_t clock)
{
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        for (Rival *rival = rivals; rival < rivals + count; rival++) {
            uint64_t start_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
            rival->turn_ms[turn] =
                rival->plains.world ? plains_run(&rival->plains, ticks, clock) : 0;
            rival->turn_cpu_ms[turn] =
                ms_from_ns(clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns) / ticks;
        }
    }
    uint64_t hash = rivals[0].plains.world ? world_hash(rivals[0].plains.world) : 0;
    for (Rival *rival = rivals; rival < rivals + count; rival++) {
        rival->tick_ms = bench_median(rival->turn_ms, TURNS);
        rival->tick_cpu_ms = bench_median(rival->turn_cpu_ms, TURNS);
        if (rival->plains.world && world_hash(rival->plains.world) != hash) {
            bench_fail(bench, "worlds that started alike have come apart");
        }
        plains_close(&rival->plains);
    }
}

static void compare_widths(Bench *bench, const Plains *plains)
{
    Rival rivals[SIMD_COUNT] = {0};
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        if (simd_is_available(simd)) {
            rivals[simd].plains = plains_copy(bench, plains, simd, NULL);
        }
    }
    race(bench, rivals, SIMD_COUNT, 4, CLOCK_THREAD_CPUTIME_ID);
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

static void compare_threads(Bench *bench, const Plains *plains)
{
    Workers *workers = workers_create(2);
    Simd simd = simd_choose();
    Rival rivals[2] = {{.plains = plains_copy(bench, plains, simd, NULL)},
                       {.plains = plains_copy(bench, plains, simd, workers)}};
    race(bench, rivals, 2, 15, CLOCK_MONOTONIC);
    bench_figure(bench, "herded_tick_ms", rivals[0].tick_cpu_ms, NO_GOAL,
                 "with 1,000 wandering herders, one thread");
    bench_figure(bench, "herded_tick_2_threads_ms", rivals[1].tick_ms, NO_GOAL, "by the clock");
    bench_figure(bench, "herded_tick_2_threads_cpu_ms", rivals[1].tick_cpu_ms, NO_GOAL,
                 "of both threads");
    bench_ratio(bench, "flock_2_threads_vs_1", rivals[0].tick_ms / rivals[1].tick_ms, NO_GOAL,
                "the whole tick, by the clock");
    workers_destroy(workers);
}

static void measure_plains(Bench *bench, const Scene *scene)
{
    Plains plains = open_warm(scene, 0, WARM_UP_TICKS);
    bench_figure(bench, "neighbours_mean", mean_neighbours(plains.view), NO_GOAL,
                 "of a sheep after 30 s, itself included");
    compare_widths(bench, &plains);
    plains_close(&plains);

    plains = open_warm(scene, HERDERS, WARM_UP_TICKS);
    bench_figure(bench, "herded_neighbours_mean", mean_neighbours(plains.view), NO_GOAL,
                 "the same among 1,000 herders, as is all down to the floors");
    compare_threads(bench, &plains);
    flock_measure_floors(bench, &plains);
    plains_close(&plains);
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
    DetourCrowd *crowd = detour_crowd_create(view->size.x, SHEEP_RADIUS_CM, agents, count);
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
    Plains plains = open_warm(scene, 0, WARM_UP_TICKS);
    DetourCrowd *crowd = copy_to_detour(plains.view);
    if (!crowd) {
        bench_fail(bench, "DetourCrowd refused the agents");
        plains_close(&plains);
        return;
    }
    run_detour(crowd, 15); // to come up to speed
    double ours_ms[TURNS], theirs_ms[TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        ours_ms[turn] = plains_run(&plains, 10, CLOCK_THREAD_CPUTIME_ID);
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
    bench_ratio(bench, "flock_vs_detourcrowd", theirs / ours, AT_LEAST(40), "agent-steps a second");
    detour_crowd_destroy(crowd);
    plains_close(&plains);
}

typedef struct Size {
    uint32_t members;
    Scene *scene;
    Plains plains;
    double turn_ms[TURNS];
} Size;

static bool open_size(Bench *bench, Size *size)
{
    size->scene = load_plains(bench, size->members);
    if (!size->scene) {
        return false;
    }
    size_t bytes_before = bench_heap_bytes();
    size->plains = open_warm(size->scene, 0, GROWTH_WARM_UP_TICKS);
    char name[40];
    snprintf(name, sizeof name, "member_of_%u_bytes", size->members);
    bench_figure(bench, name, (double)(bench_heap_bytes() - bytes_before) / size->members,
                 AT_MOST(300), "all that the world and its view allocate");
    return true;
}

static double report_size(Bench *bench, Size *size)
{
    double member_ns = bench_median(size->turn_ms, TURNS) * NS_PER_MS / size->members;
    char name[40];
    snprintf(name, sizeof name, "member_of_%u_ns", size->members);
    bench_figure(bench, name, member_ns, NO_GOAL, "a tick, for each member, after 3 s");
    return member_ns;
}

static void measure_growth(Bench *bench)
{
    Size sizes[] = {
        {.members = PLAINS_SHEEP / 10}, {.members = PLAINS_SHEEP}, {.members = PLAINS_SHEEP * 10}};
    const Size *end = sizes + COUNT_OF(sizes);
    if (open_size(bench, &sizes[0]) && open_size(bench, &sizes[1]) && open_size(bench, &sizes[2])) {
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            for (Size *size = sizes; size < end; size++) {
                size->turn_ms[turn] = plains_run(&size->plains, 3, CLOCK_THREAD_CPUTIME_ID);
            }
        }
        report_size(bench, &sizes[0]);
        double usual_ns = report_size(bench, &sizes[1]);
        bench_figure(bench, "growth_factor", report_size(bench, &sizes[2]) / usual_ns, AT_MOST(1.5),
                     "a member's time among 1,000,000 over that among 100,000; 1 is linear");
    }
    for (Size *size = sizes; size < end; size++) {
        plains_close(&size->plains);
        scene_free(size->scene);
    }
}

// The slowest tick of a clump's first second, or 0 if it does not load.
static double measure_clump(Bench *bench, uint32_t members)
{
    Scene *scene = load_clump(bench, members);
    if (!scene) {
        return 0;
    }
    Plains plains = plains_open(scene, 0);
    double slowest_ms = 0;
    for (uint32_t tick = 0; tick < CLUMP_TICKS; tick++) {
        slowest_ms = fmax(slowest_ms, plains_run(&plains, 1, CLOCK_THREAD_CPUTIME_ID));
    }
    char name[40];
    snprintf(name, sizeof name, "clump_of_%u_ms", members);
    bench_figure(bench, name, slowest_ms, NO_GOAL, "the slowest tick in 1 s, from one spot");
    plains_close(&plains);
    scene_free(scene);
    return slowest_ms;
}

static void measure_clumps(Bench *bench)
{
    double small_ms = measure_clump(bench, PLAINS_SHEEP / 10);
    double large_ms = measure_clump(bench, PLAINS_SHEEP);
    if (small_ms > 0 && large_ms > 0) {
        bench_figure(bench, "clump_growth_factor", large_ms / small_ms / 10, AT_MOST(1.5),
                     "a member's time in the larger over that in the smaller; 1 is linear");
    }
}

static void run(Bench *bench)
{
    Scene *plains = bench_load_scene(bench, "plains");
    Scene *small = load_plains(bench, DETOUR_AGENTS);
    if (plains && small) {
        measure_plains(bench, plains);
        compare_with_detour(bench, small);
        measure_growth(bench);
        measure_clumps(bench);
    }
    scene_free(plains);
    scene_free(small);
}

const Benchmark flock_benchmark = {"the tick of the plains, by width, threads, part and size", run};
