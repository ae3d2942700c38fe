// The `go_to` action. It takes the place of a route's legs: it claims nothing, asks no order, and
// may lead to any actor or spot. It ends on arriving, or when the route sets out again.

#pragma once

#include "world/route/legs.h"

// The route gives up its legs and its request. With NO_ACTOR it goes to the spot.
void go_to_start(World *world, Route *route, ActorId target, Vec2 spot);
// Does nothing if it has none.
void go_to_end(World *world, Slot slot);

// After motion: reports those that have arrived or lost their target, and aims the rest afresh.
void go_tos_advance(World *world);

extern const StateRule GO_TO_RULES[];
