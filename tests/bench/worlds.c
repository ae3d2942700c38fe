#include "bench/worlds.h"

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
