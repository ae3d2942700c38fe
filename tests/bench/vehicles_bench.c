// How the tick grows with the number of vehicles, in towns that are equally busy.

#include "bench/worlds.h"
#include "unit/vehicle/roads.h"

enum {
    WARM_UP_TICKS = 15 * TICKS_PER_SECOND,
    TICKS = 301,
};

// The median tick, or 0 if it failed.
static double measure_ms(Bench *bench, Town town)
{
    Arena arena = {0};
    const char *text = roads_town(&arena, town, "");
    Scene *scene = bench_load_files(bench, &(SceneFile){"town.yaml", text, strlen(text)}, 1);
    double tick_ms[TICKS] = {0};
    if (scene) {
        World *world = bench_create_world(scene, WARM_UP_TICKS);
        const View *view = NULL;
        for (int tick = 0; tick < TICKS; tick++) {
            double start = bench_cpu_seconds();
            world_step(world, NULL, 0);
            view = world_publish(world);
            tick_ms[tick] = (bench_cpu_seconds() - start) * 1000;
        }
        if (view->totals.crashes > 0) {
            bench_fail(bench, "there was a crash among %u vehicles", town.cars);
        }
        world_destroy(world);
        scene_free(scene);
    }
    arena_free(&arena);
    return bench_median(tick_ms, TICKS);
}

static void run(Bench *bench)
{
    // Each has about 0.7 cars to a lane of one block.
    double small_ms = measure_ms(bench, (Town){9, 6000, 200, 1});
    double middle_ms = measure_ms(bench, (Town){15, 6000, 600, 1});
    double large_ms = measure_ms(bench, (Town){27, 6000, 2000, 1});
    bench_figure(bench, "tick_200_ms", small_ms, NO_GOAL, "a town of 200 vehicles");
    bench_figure(bench, "tick_600_ms", middle_ms, NO_GOAL, "a town of 600");
    bench_figure(bench, "tick_2000_ms", large_ms, NO_GOAL, "a town of 2,000");
    bench_figure(bench, "growth_times", small_ms > 0 ? large_ms / small_ms : 0, AT_MOST(13),
                 "the tick with 2,000 over that with 200; 10 is linear");
}

const Benchmark vehicles_benchmark = {"Vehicles in towns of growing size", run};
