// Opening a world, and the tick.

#include "world/world.h"

#include "base/memory.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/events.h"
#include "world/lifecycle/level.h"
#include "world/lifecycle/lifecycle.h"
#include "world/publish.h"
#include "world/state/state.h"
#include "world/timers.h"
#include "world/upgrade.h"

WorldOptions world_default_options(const Scene *scene)
{
    return (WorldOptions){.seed = scene->seed, .simd = simd_choose()};
}

static World *open_world(const Scene *scene, const WorldOptions *options)
{
    World *world = MEMORY_NEW(World);
    world->scene = scene;
    world->options = *options;
    world->publisher = publisher_create();
    ARRAY_RESERVE(&world->heap.words, 1); // so that even an empty block has an address
    for (const System *const *system = SYSTEMS; *system; system++) {
        int id = (*system)->id;
        world->systems[id] = *system;
        world->states[id] = id == SYSTEM_CORE ? world : memory_zeroed(1, (*system)->size);
    }
    SYSTEMS_CALL(open, world)
    return world;
}

static void run_phase(World *world, Phase phase)
{
    for (const System *const *system = SYSTEMS; *system; system++) {
        if ((*system)->phases[phase]) {
            (*system)->phases[phase](world);
            events_deliver(world);
        }
    }
}

World *world_create(const Scene *scene, const WorldOptions *options)
{
    World *world = open_world(scene, options);
    world->seed = options->seed;
    level_load(world);

    // Tick 0 is whole but for motion: spawners have spawned, and overlaps have begun.
    timers_run(world);
    run_phase(world, PHASE_OBSTACLES);
    for (Phase phase = PHASE_ATTACH; phase < PHASE_COUNT; phase++) {
        run_phase(world, phase);
    }
    return world;
}

World *world_restore(const Scene *scene, const WorldOptions *options, const void *saved,
                     size_t size, Error *error)
{
    World *world = open_world(scene, options);
    if (!state_read(world, saved, size, error) || !state_admit(world, error)) {
        world_destroy(world);
        return NULL;
    }
    world_upgrade(world);
    return world;
}

void world_destroy(World *world)
{
    if (!world) {
        return;
    }
    SYSTEMS_CALL(close, world)
    for (const System *const *system = SYSTEMS; *system; system++) {
        state_free(world, *system);
        if ((*system)->id != SYSTEM_CORE) {
            free(world->states[(*system)->id]);
        }
    }
    publisher_destroy(world->publisher, &world->news);
    arena_free(&world->scratch);
    free(world);
}

static bool is_allowed(const World *world, const Input *input)
{
    if (input->type != INPUT_CALL) {
        return true;
    }
    Slot slot = actor_resolve(world, input->call.actor);
    return slot != NO_SLOT && actor_is_live(world, slot) && input->player != NO_PLAYER &&
           actor_owner(world, slot) == input->player;
}

void world_step(World *world, const Input *inputs, uint32_t input_count)
{
    arena_reset(&world->scratch);
    world->tick++;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        run_phase(world, phase);
        for (uint32_t i = 0; phase == PHASE_INPUTS && i < input_count; i++) {
            if (is_allowed(world, &inputs[i])) {
                SYSTEMS_CALL(input, world, &inputs[i])
                events_deliver(world);
            }
        }
        if (world->options.phase_ended) {
            world->options.phase_ended(world->options.context, phase);
        }
    }
}

void world_replace_scene(World *world, const Scene *scene)
{
    world->next_scene = scene;
    level_restart_soon(world);
}

void world_shut_down(World *world)
{
    actors_remove_all(world, END_SHUTDOWN);
}
