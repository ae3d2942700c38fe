#include "fuzz/exercise.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "scene/scene.h"

enum {
    MOST_ACTORS = 300,
    MOST_WALL_CHUNKS = 64,
    TICKS = 6,
};

Simd exercise_simd(void)
{
    static Simd chosen;
    static bool is_chosen;
    chosen = is_chosen ? chosen : simd_choose();
    is_chosen = true;
    return chosen;
}

bool exercise_view(const View *view)
{
    uint32_t in_play = 0;
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR) {
            Motion motion = view->motions.items[slot];
            assert(isfinite(motion.position.x + motion.position.y + view->headings.items[slot]));
            assert(isfinite(motion.velocity.x + motion.velocity.y));
            char name[ACTOR_NAME_CAPACITY];
            view_spell_name(view, view->actors.items[slot].name, name);
            assert(view->actors.items[slot].kind < view->symbols.count);
            in_play++;
        }
    }
    assert(in_play == view->actor_count);
    return in_play <= MOST_ACTORS;
}

static void exercise_steps(World *world, uint32_t ticks)
{
    for (uint32_t i = 0; exercise_view(world_publish(world)) && i < ticks; i++) {
        world_step(world, NULL, 0);
    }
}

static void exercise_saving(World *world, const Scene *scene)
{
    Bytes saved = {0}, again = {0};
    world_save(world, &saved);
    WorldOptions options = {scene->seed, .simd = SIMD_SCALAR}; // so the widths are compared too
    Error error;
    World *twin = world_restore(scene, &options, saved.items, saved.count, &error);
    if (!twin) {
        fprintf(stderr, "%s\n", error.message);
    }
    assert(twin);
    world_save(twin, &again);
    assert(again.count == saved.count && memcmp(again.items, saved.items, saved.count) == 0);

    exercise_steps(world, 2);
    exercise_steps(twin, 2);
    assert(world_hash(twin) == world_hash(world));
    world_destroy(twin);
    ARRAY_FREE(&saved);
    ARRAY_FREE(&again);
}

// With its children and its first batch.
static double brood(const ActorDef *def, int depth)
{
    if (depth > 3) {
        return INFINITY;
    }
    double count = 1;
    for (uint32_t i = 0; i < def->children.count; i++) {
        count += brood(def->children.items[i], depth + 1);
    }
    return count +
           (def->spawner.actor ? def->spawner.count * brood(def->spawner.actor, depth + 1) : 0);
}

bool exercise_is_small(const Scene *scene)
{
    double count = 0;
    for (uint32_t i = 0; i < scene->definitions.count && count <= MOST_ACTORS; i++) {
        count += brood(scene->definitions.items[i], 0);
    }
    return count <= MOST_ACTORS && scene->wall_count <= MOST_WALL_CHUNKS;
}

void exercise_scene(Scene *scene)
{
    if (scene && exercise_is_small(scene)) {
        WorldOptions options = {scene->seed, .simd = exercise_simd()};
        World *world = world_create(scene, &options);
        world_publish(world);
        const Input inputs[] = {{INPUT_JOIN, .player = 1},
                                {INPUT_STEER, 1, .steer = {STEER_FULL, 0}}};
        world_step(world, inputs, 2);
        exercise_steps(world, TICKS);
        exercise_saving(world, scene);
        world_shut_down(world);
        world_publish(world);
        world_destroy(world);
    }
    scene_free(scene);
}
