// The flock component: an actor that keeps with the others of its group.

#pragma once

#include "world/state/core.h"

// 0 if it has no flock component.
float flock_neighbour_radius(const World *world, Slot slot);
// As it is set now; the actor must be a body.
float flock_cruise_speed(World *world, Slot slot);

// Applies a `set` action's flock keys. Does nothing to an actor that is not a body.
void flock_change(World *world, Slot slot, const Node *keys);

// Whether the body is the member's neighbour whenever it is within the neighbour radius.
bool flock_heeds(const World *world, Slot member, Slot body);

// For so long, members fear this actor with these multiples of their `fear_radius` and `fear`.
void flock_frighten(World *world, Slot slot, float seconds, float reach, float strength);
