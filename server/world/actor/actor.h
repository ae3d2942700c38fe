// Reading and changing what every actor has.
//
// Inside the world an actor is passed by its slot, which is good for the tick. Whatever is kept
// for longer is an id, unless a `remove` hook clears it.

#pragma once

#include "world/state/definitions.h"

// Told to `changed` hooks along with the view's own Change bits, but not to the view: something
// other than a body's own system has moved or turned the actor.
enum {
    CHANGE_MOVED = 1 << 15
};

// The actor's slot, or NO_SLOT once it has left the world.
static inline Slot actor_resolve(const World *world, ActorId id)
{
    Slot slot = id_slot(id);
    bool exists = slot < world->actors.count && actor_at(world, slot)->stage != STAGE_FREE &&
                  actor_id(world, slot) == id;
    return exists ? slot : NO_SLOT;
}

// Whether it has begun play and is not about to end it.
static inline bool actor_is_live(const World *world, Slot slot)
{
    return actor_at(world, slot)->stage == STAGE_PLAYING && !actor_at(world, slot)->doom;
}

static inline bool actor_is_referee(const World *world, Slot slot)
{
    return actor_id(world, slot) == world->lifecycle.referee;
}

static inline bool actor_has(const World *world, Slot slot, ComponentId component)
{
    return actor_at(world, slot)->components & COMPONENT_BIT(component);
}

static inline bool actor_is_active(const World *world, Slot slot, ComponentId component)
{
    return actor_at(world, slot)->active & COMPONENT_BIT(component);
}

static inline bool actor_is_body(const World *world, Slot slot)
{
    return actor_at(world, slot)->components & BODY_COMPONENTS;
}

static inline Vec2 actor_position(const World *world, Slot slot)
{
    return world->motions.items[slot].position;
}

// Writes the name, which may be empty, and returns `text`.
const char *actor_spell_name(const World *world, Slot slot, char text[ACTOR_NAME_CAPACITY]);

// Tells the systems and the next view. Call it after writing to an Actor.
void actor_note_change(World *world, Slot slot, uint32_t changes);

// The nearest spot that it may be at. The world's edge is a wall to a body; others may pass it.
Vec2 actor_keep_in_world(const World *world, Slot slot, Vec2 position);
// Puts it somewhere as part of a continuous motion.
void actor_place(World *world, Slot slot, Motion motion, float heading);

// It goes at the end of the tick, and its children with it. The referee does not.
void actor_destroy(World *world, Slot slot, EndReason reason);

void actors_sort_by_birth(World *world, Slot *slots, uint32_t count);
// Sorts a list by birth from `first` on, and drops the repeats there.
void actors_sort_once_each(World *world, SlotList *list, uint32_t first);

// For qsort() and bsearch().
static inline int slots_compare(const void *a, const void *b)
{
    Slot first = *(const Slot *)a, second = *(const Slot *)b;
    return (first > second) - (first < second);
}
