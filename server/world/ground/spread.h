// Chooses where, within an area, something new goes.

#pragma once

#include "world/state/core.h"

// An even draw from the area about an actor, turned with it; or with NO_SLOT, about the middle of
// the world.
Vec2 spread_pick(const World *world, Slot about, Spread spread, Random *random);

// The same, but where a body of that radius is clear of obstacles: in the area if a few draws find
// such a spot, and otherwise near it. False if there is none.
bool spread_pick_free(const World *world, Slot about, Spread spread, float radius, Random *random,
                      Vec2 *spot);
