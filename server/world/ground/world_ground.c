#include "world/ground/world_ground.h"

#include "world/actor.h"
#include "world/attachments.h"
#include "world/details.h"

typedef struct WorldGround {
    Ground *ground;
} WorldGround;

const Ground *world_ground(const World *world)
{
    const WorldGround *state = world->states[SYSTEM_GROUND];
    return state->ground;
}

static void close_ground(World *world)
{
    WorldGround *state = world->states[SYSTEM_GROUND];
    if (state->ground) {
        ground_destroy(state->ground);
    }
}

static void lay_ground(World *world)
{
    WorldGround *state = world->states[SYSTEM_GROUND];
    close_ground(world);
    state->ground =
        ground_create(world->scene->size, world->scene->walls, world->scene->wall_count);
}

static void place_outline(World *world, Slot slot, uint32_t changes)
{
    WorldGround *state = world->states[SYSTEM_GROUND];
    Outline outline = actor_outline(world, slot);
    if (outline.count > 0 && changes & (CHANGE_OUTLINE | CHANGE_MOVED | CHANGE_ATTACHMENT)) {
        ground_place(state->ground, slot, &outline, actor_position(world, slot),
                     world->headings.items[slot], attachment_parent(world, slot));
    }
}

static void remove_outline(World *world, Slot slot)
{
    WorldGround *state = world->states[SYSTEM_GROUND];
    ground_remove(state->ground, slot);
}

static bool ground_restored(World *world, Error *error)
{
    (void)error;
    lay_ground(world);
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        place_outline(world, slot, CHANGE_OUTLINE);
    }
    return true;
}

const System GROUND_SYSTEM = {
    .id = SYSTEM_GROUND,
    .size = sizeof(WorldGround),
    .close = close_ground,
    .restored = ground_restored,
    .scene_loading = lay_ground,
    .changed = place_outline,
    .forget = remove_outline,
};
