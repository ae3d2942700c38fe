#include "bench/worlds.h"

double bench_plains_side_cm(uint32_t sheep)
{
    return round(76700 * sqrt((double)sheep / PLAINS_SHEEP));
}

const char *bench_plains_text(uint32_t sheep, const char *more, Arena *arena)
{
    double side_cm = bench_plains_side_cm(sheep);
    return arena_format(arena,
                        "world: {size: [%.0f, %.0f]}\n"
                        "kinds:\n"
                        "  sheep: {flock: {cruise_speed: 200}, net: {cull_distance: 3370}}\n"
                        "  herder: {net: {cull_distance: 3370}}\n"
                        "actors:\n"
                        "  - at: [%.0f, %.0f]\n"
                        "    spawner: {kind: sheep, count: %u, spread: [%.0f, %.0f]}\n%s",
                        side_cm, side_cm, side_cm / 2, side_cm / 2, sheep, side_cm - 100,
                        side_cm - 100, more);
}

static Scene *check(Bench *bench, Scene *scene, Problems *problems)
{
    if (!scene) {
        bench_fail(bench, "%s", problems_describe(problems));
    }
    problems_free(problems);
    return scene;
}

Scene *bench_load_scene(Bench *bench, const char *name_or_path)
{
    Problems problems = {0};
    return check(bench, scene_load(name_or_path, &problems), &problems);
}

Scene *bench_load_files(Bench *bench, const SceneFile *files, uint32_t count)
{
    Problems problems = {0};
    return check(bench, scene_load_files(files, count, &problems), &problems);
}

World *bench_create_world(const Scene *scene, uint32_t ticks)
{
    WorldOptions options = world_default_options(scene);
    World *world = world_create(scene, &options);
    world_publish(world);
    for (uint32_t i = 0; i < ticks; i++) {
        world_step(world, NULL, 0);
        world_publish(world);
    }
    return world;
}
