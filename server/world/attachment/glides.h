// The actors that a `move` action is taking somewhere. pushing/glides.c starts and advances them.

#pragma once

#include "world/actor/actor.h"

STATE_TYPES_BEGIN
typedef struct Glide {
    Slot slot;
    Vec2 from, to;
    float from_heading, turn, seconds;
    Tick started, ends;
} Glide;
STATE_TYPES_END

typedef struct Glides {
    TABLE(Glide) rows;
} Glides;

static inline bool glide_is_under_way(const World *world, Slot slot)
{
    const Glides *glides = world->states[SYSTEM_GLIDES];
    return TABLE_FIND(&glides->rows, slot) != NULL;
}

// It stops where it is.
static inline void glide_cancel(World *world, Slot slot)
{
    Glides *glides = world->states[SYSTEM_GLIDES];
    if (glide_is_under_way(world, slot)) {
        TABLE_REMOVE(&glides->rows, slot);
        world->motions.items[slot].velocity = (Vec2){0, 0};
        actor_note_change(world, slot, CHANGE_ATTACHMENT);
    }
}
