// Navigation at its worst: obstacles heaped on one spot, and searches that cover the largest world.
// Each starts with no mesh, so its time includes the building.

#include "base/limits.h"
#include "base/random.h"
#include "bench/bench.h"
#include "nav/nav.h"

enum {
    HEAPED_BOXES = 1000,
    ROCKS = 10000,
    WALKER_STEPS = 2000000,
};

static const float RADIUS_CM = 50, KM = 100000;

static void place_box(Nav *nav, Slot slot, Vec2 at, Vec2 half, float heading)
{
    const Vec2 corners[] = {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}};
    nav_place(nav, slot, &(Outline){.points = corners, .count = 4, .aligned = true}, at, heading,
              NO_SLOT);
}

// Frees the Nav.
static void time_path(Bench *bench, const char *name, const char *meaning, Nav *nav, NavQuery query,
                      NavResult expected)
{
    double began = bench_cpu_seconds();
    NavResult result = nav_find_path(nav, query).result;
    bench_figure(bench, name, (bench_cpu_seconds() - began) * 1e3, NO_GOAL, meaning);
    if (result != expected) {
        bench_fail(bench, "%s: %s", name, nav_result_text(result));
    }
    nav_destroy(nav);
}

static void run_heap(Bench *bench, const char *name, const char *meaning, float spread_cm)
{
    Nav *nav = nav_create((Vec2){4800, 4800}, NULL, 0);
    Random random = random_stream(1, 0);
    for (Slot slot = 0; slot < HEAPED_BOXES; slot++) {
        Vec2 at;
        at.x = 2400 + random_between(&random, -spread_cm, spread_cm);
        at.y = 2400 + random_between(&random, -spread_cm, spread_cm);
        place_box(nav, slot, at, (Vec2){400, 100}, random_between(&random, 0, 360));
    }
    NavQuery across = {{1000, 2400}, {3800, 2400}, RADIUS_CM, NO_SLOT, false, 0};
    time_path(bench, name, meaning, nav, across, NAV_FOUND);
}

// A slanting fence through the middle of the world, with one end at a corner.
static Nav *make_fenced_world(float fence_km, uint32_t rocks)
{
    const float side = LIMIT_WORLD_SIDE_CM;
    Nav *nav = nav_create((Vec2){side, side}, NULL, 0);
    const Vec2 fence[] = {{0, 0}, {fence_km * KM, fence_km * KM}};
    nav_place(nav, rocks, &(Outline){.points = fence, .count = 2, .thickness = 20}, (Vec2){0, 0}, 0,
              NO_SLOT);
    Random random = random_stream(2, 0);
    for (Slot slot = 0; slot < rocks; slot++) {
        Vec2 at;
        at.x = random_between(&random, 0, side);
        at.y = random_between(&random, 0, side);
        place_box(nav, slot, at, (Vec2){200, 200}, random_between(&random, 0, 360));
    }
    return nav;
}

static void run(Bench *bench)
{
    run_heap(bench, "heap_ms", "a path round 1,000 boxes of 8 m, heaped within 4 m", 200);
    run_heap(bench, "star_ms", "the same, all on one centre, so that each sticks out", 0);

    NavQuery over = {{1.1f * KM, KM}, {KM, 1.1f * KM}, RADIUS_CM, NO_SLOT, false, 0};
    time_path(bench, "detour_ms", "8 km round a fence, to a goal just behind it",
              make_fenced_world(4, 0), over, NAV_FOUND);
    time_path(bench, "rocky_detour_ms", "the same, with a rock to the hectare",
              make_fenced_world(4, ROCKS), over, NAV_FOUND);
    over.approach = true;
    over.most_steps = WALKER_STEPS;
    time_path(bench, "cut_off_ms", "a walker's approach, when the fence halves a world of 10 km",
              make_fenced_world(10, 0), over, NAV_NO_WAY);
}

const Benchmark nav_worst_benchmark = {"Heaped obstacles, and detours of kilometres", run};
