// Walkers that pick their points at random, among rocks of which some are always on the move.

#include "base/arena.h"
#include "base/random.h"
#include "bench/worlds.h"

enum {
    WARM_UP_TICKS = 10 * TICKS_PER_SECOND,
    TIMED_TICKS = 10 * TICKS_PER_SECOND,
    WALKERS_A_POINT = 10,
    POINT_SPACING_CM = 2500,
    ROCKS_TO_ONE_THAT_MOVES = 10,
};

typedef struct Measure {
    double setup_ms, tick_ms, arrivals_a_walker, bytes_a_walker;
} Measure;

static void append(Bytes *text, const char *more)
{
    bytes_append(text, more, strlen(more));
}

// Beside every point lies a rock. One that moves slides to and fro, and never rests.
static void append_plot(Bytes *text, Arena *arena, uint32_t index, Vec2 corner, Random *random)
{
    double x = corner.x + random_between(random, 400, 1000);
    double y = corner.y + random_between(random, 400, 1000);
    append(text,
           arena_format(arena, "- {name: p%u, kind: point, at: [%.0f, %.0f]}\n", index, x, y));
    x = corner.x + 1800;
    y = corner.y + 1800;
    append(text, arena_format(arena, "- {name: r%u, kind: rock, at: [%.0f, %.0f]", index, x, y));
    if (index % ROCKS_TO_ONE_THAT_MOVES == 0) {
        append(text,
               arena_format(arena,
                            ", trigger: {after: 0, tasks: ["
                            "{do: move, actors: [r%u], to: [%.0f, %.0f], seconds: 5},"
                            "{do: move, actors: [r%u], to: [%.0f, %.0f], seconds: 5, delay: 5},"
                            "{do: back_to, step: 1, delay: 5}]}",
                            index, x - 1200, y, index, x, y));
    }
    append(text, "}\n");
}

static Bytes write_scene(uint32_t points)
{
    Arena arena = {0};
    Bytes text = {0};
    Random random = random_stream(1, 0);
    uint32_t columns = (uint32_t)ceil(sqrt(points));
    uint32_t width = columns * POINT_SPACING_CM;
    uint32_t height = (points + columns - 1) / columns * POINT_SPACING_CM;
    append(&text,
           arena_format(&arena,
                        "world: {size: [%u, %u]}\nactors:\n"
                        "- {at: [%u, %u], spawner: {kind: walker, count: %u, spread: [%u, %u]}}\n",
                        width, height, width / 2, height / 2, points * WALKERS_A_POINT, width - 200,
                        height - 200));
    for (uint32_t i = 0; i < points; i++) {
        uint32_t row = i / columns;
        Vec2 corner = vec2_scale((Vec2){(float)(i % columns), (float)row}, POINT_SPACING_CM);
        append_plot(&text, &arena, i, corner, &random);
    }
    append(&text, "kinds:\n"
                  "  point: {control_point: {max_actors: 14, reach: 200}}\n"
                  "  rock: {obstacle: {shape: square, half_width: 200}}\n"
                  "  walker: {route: {order: {type: random, nearest: 8}, points: [");
    for (uint32_t i = 0; i < points; i++) {
        append(&text, arena_format(&arena, "p%u, ", i));
    }
    append(&text, "]}}\n");
    arena_free(&arena);
    return text;
}

static Measure run_world(const Scene *scene, uint32_t walkers)
{
    Measure measure = {0};
    size_t bytes_before = bench_heap_bytes();
    double start = bench_cpu_seconds();
    World *world = bench_create_world(scene, 0);
    measure.setup_ms = (bench_cpu_seconds() - start) * 1000;

    for (int tick = 0; tick < WARM_UP_TICKS + TIMED_TICKS; tick++) {
        start = tick == WARM_UP_TICKS ? bench_cpu_seconds() : start;
        world_step(world, NULL, 0);
        const View *view = world_publish(world);
        for (uint32_t i = 0; tick >= WARM_UP_TICKS && i < view->events.count; i++) {
            measure.arrivals_a_walker += view->events.items[i].type == EVENT_ARRIVE;
        }
    }
    measure.tick_ms = (bench_cpu_seconds() - start) * 1000 / TIMED_TICKS;
    measure.arrivals_a_walker /= walkers;
    measure.bytes_a_walker = (double)(bench_heap_bytes() - bytes_before) / walkers;
    world_destroy(world);
    return measure;
}

static bool measure_walkers(Bench *bench, uint32_t walkers, Measure *measure)
{
    Bytes text = write_scene(walkers / WALKERS_A_POINT);
    SceneFile file = {"bench.yaml", (const char *)text.items, text.count};
    Scene *scene = bench_load_files(bench, &file, 1);
    bool is_loaded = scene != NULL;
    if (is_loaded) {
        *measure = run_world(scene, walkers);
        scene_free(scene);
    }
    ARRAY_FREE(&text);
    return is_loaded;
}

static void run(Bench *bench)
{
    Measure few, many;
    if (!measure_walkers(bench, 1000, &few) || !measure_walkers(bench, 10000, &many)) {
        return;
    }
    bench_figure(bench, "walkers_1000_tick_ms", few.tick_ms, NO_GOAL,
                 "1,000 walkers on 100 points, among 100 rocks of which 10 move");
    bench_figure(bench, "walkers_10000_tick_ms", many.tick_ms, AT_MOST(1000.0 / TICKS_PER_SECOND),
                 "ten times as many of each");
    bench_figure(bench, "walkers_growth_times", many.tick_ms / few.tick_ms, AT_MOST(15),
                 "the one tick over the other");
    bench_figure(bench, "walkers_arrivals_each", many.arrivals_a_walker, AT_LEAST(0.5),
                 "points reached in the 10 s that are timed");
    bench_figure(bench, "walkers_setup_ms", many.setup_ms, NO_GOAL,
                 "making that world, with 10,000 first choices among 1,000 points");
    bench_figure(bench, "walker_bytes", many.bytes_a_walker, AT_MOST(4000),
                 "all of its memory, for each walker; an unshared list of points would be 32,000");
}

const Benchmark routes_benchmark = {"Walkers on routes, among moving obstacles", run};
