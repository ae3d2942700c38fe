// The steps of one actor's journey: choosing, arriving, and being sent elsewhere. route.c decides
// when each is taken. Any of them may run a script, and arriving runs actions.

#pragma once

#include "world/route/legs.h"

// Gives the route an order. With null, the one that it has starts afresh.
void journey_set_order(World *world, Slot slot, const OrderDef *def);

// Asks the order for a point and acts on the answer, as the route's request says. A leg that is
// under way is given up.
void journey_choose(World *world, Slot slot);

// Whether it is a vehicle whose legs end too near, at a point that it need not stop at.
bool journey_needs_legs(const World *world, const Route *route);
// Asks the order early until that is no longer so.
void journey_look_ahead(World *world, Slot slot);

void journey_arrive(World *world, Slot slot);

// Gives up the legs from the first whose point has gone or has been stopped.
void journey_drop_lost_legs(World *world, Route *route);

// The `override` action.
void journey_override(World *world, Slot slot, const OverrideDef *override);
