// What fear by tag costs: the plains with a thousand wolves, beside the same with a thousand
// herders.
//
// Both stand in the same places, so that the sheep flee alike. The two worlds take turns, tick by
// tick, so that whatever else the machine is doing slows them equally.

#include "bench/worlds.h"

#include <string.h>

enum {
    HUNTERS = 1000,
    HUNTERS_IN_ROW = 32,
    SETTLING_TICKS = 60,
    MEASURED_TICKS = 201,
};

static Scene *load(Bench *bench, bool has_wolves, Arena *arena)
{
    const double side_cm = bench_plains_side_cm(PLAINS_SHEEP), gap_cm = side_cm / HUNTERS_IN_ROW;
    const char *text = arena_format(
        arena,
        "world: {size: [%.0f, %.0f]}\n"
        "kinds:\n"
        "  sheep: {flock: {cruise_speed: 200, fears: [%s]}}\n"
        "  wolf: {tags: [wolf], route: {active: false}}\n"
        "actors:\n"
        "- {at: [%.0f, %.0f], spawner: {kind: sheep, count: %d, spread: [%.0f, %.0f]}}\n",
        side_cm, side_cm, has_wolves ? "wolf" : "", side_cm / 2, side_cm / 2, PLAINS_SHEEP,
        side_cm - 100, side_cm - 100);
    Bytes all = {0};
    bytes_append(&all, text, strlen(text));
    for (int i = 0; i < HUNTERS; i++) {
        int column = i % HUNTERS_IN_ROW, row = i / HUNTERS_IN_ROW;
        text = arena_format(arena, "- {at: [%.0f, %.0f], %s}\n", (column + 0.5) * gap_cm,
                            (row + 0.5) * gap_cm, has_wolves ? "kind: wolf" : "player_start: {}");
        bytes_append(&all, text, strlen(text));
    }
    ARRAY_PUSH(&all, 0);
    Scene *scene =
        bench_load_files(bench, &(SceneFile){"wolves.yaml", (char *)all.items, all.count - 1}, 1);
    ARRAY_FREE(&all);
    return scene;
}

static double step_ms(World *world)
{
    double start = bench_cpu_seconds();
    world_step(world, NULL, 0);
    double spent = bench_cpu_seconds() - start;
    world_publish(world);
    return 1000 * spent;
}

static void race(Bench *bench, World *wolves, World *herders)
{
    Input joins[HUNTERS];
    for (int i = 0; i < HUNTERS; i++) {
        joins[i] = (Input){.type = INPUT_JOIN, .player = (PlayerId)i + 1};
    }
    world_step(herders, joins, HUNTERS);
    world_publish(herders);
    double with_wolves[MEASURED_TICKS], with_herders[MEASURED_TICKS];
    for (int i = 0; i < SETTLING_TICKS + MEASURED_TICKS; i++) {
        with_wolves[i % MEASURED_TICKS] = step_ms(wolves);
        with_herders[i % MEASURED_TICKS] = step_ms(herders);
    }
    double wolves_ms = bench_median(with_wolves, MEASURED_TICKS);
    double herders_ms = bench_median(with_herders, MEASURED_TICKS);
    bench_figure(bench, "wolves_tick_ms", wolves_ms, NO_GOAL, "sheep that fear 1,000 by their tag");
    bench_figure(bench, "herders_tick_ms", herders_ms, NO_GOAL, "the same, with 1,000 herders");
    bench_ratio(bench, "wolves_vs_herders", herders_ms / wolves_ms, AT_LEAST(1),
                "a tick with herders, over one with wolves");
}

static void run(Bench *bench)
{
    Arena arena = {0};
    Scene *wild = load(bench, true, &arena), *herded = load(bench, false, &arena);
    if (wild && herded) {
        World *wolves = bench_create_world(wild, 1), *herders = bench_create_world(herded, 0);
        race(bench, wolves, herders);
        world_destroy(wolves);
        world_destroy(herders);
    }
    scene_free(wild);
    scene_free(herded);
    arena_free(&arena);
}

const Benchmark wolves_benchmark = {"100,000 sheep that fear 1,000 wolves, or 1,000 herders", run};
