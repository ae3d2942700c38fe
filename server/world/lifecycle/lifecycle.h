// Brings actors into the world, one named step at a time.
//
// Any of this may be called from any hook or script. New actors are there at once; destroyed ones
// stay until the end of the tick, so no slot is freed under a loop.

#pragma once

#include "world/state/core.h"

typedef struct Spawn {
    const ActorDef *def;
    ActorName name;
    Vec2 at, velocity;
    float heading;
    PlayerId owner;
} Spawn;

// What the definition itself says.
Spawn spawn_from_def(World *world, const ActorDef *def);

// NO_SLOT if it is refused.
Slot actor_spawn(World *world, const Spawn *spawn, Error *error);

// The same in two halves. Between them the actor can be set up, but neither ticks nor is seen.
Slot actor_spawn_deferred(World *world, const Spawn *spawn, Error *error);
bool actor_finish_spawn(World *world, Slot slot, Error *error);

// Gives more keys to an actor that is deferred or in its `construct` step. Components that it did
// not have are created and registered; those that it had keep their settings.
bool actor_add_components(World *world, Slot slot, const Node *keys, Error *error);

// Places these together: none begins play until all are initialised.
bool actors_load(World *world, ActorList defs, Symbol section, Error *error);

// How many there have ever been.
uint64_t actors_born(const World *world);
