// What is behind lifecycle.h.

#pragma once

#include "world/lifecycle/lifecycle.h"

typedef struct Lifecycle {
    SlotList free_slots, doomed;
    uint64_t births;
    uint32_t nesting;     // spawns under way, one inside another
    bool is_closed;       // nothing more can be spawned in this tick
    bool is_emptying;     // everyone is going
    ActorId constructing; // in its `construct` step
} Lifecycle;

// Calls one hook of every system that serves any of `components` and none of `except`.
#define SERVERS_CALL(components, except, hook, ...)                                                \
    for (const System *const *system_ = SYSTEMS; *system_; system_++) {                            \
        if ((*system_)->hook && (*system_)->serves & (components) &&                               \
            !((*system_)->serves & (except))) {                                                    \
            (*system_)->hook(__VA_ARGS__);                                                         \
        }                                                                                          \
    }

// lifecycle.c
// Whether so many more actors may be made now.
bool lifecycle_can_make(const World *world, uint64_t count, Error *error);
Slot lifecycle_take_slot(World *world);

// lifecycle_steps.c
// A step that comes once for an actor is taken: traced, and told to its script. One that comes once
// for each component is traced once, and told for each.
void step_take(World *world, Slot slot, LifeStep step);
void step_trace(World *world, Slot slot, LifeStep step);
void step_tell_each(World *world, Slot slot, LifeStep step, ComponentSet components);
// The runs of steps that placed and spawned actors share, in order.
void steps_register(World *world, Slot slot, Stage stage);
void steps_initialize(World *world, Slot slot);
void steps_begin_play(World *world, Slot slot);
