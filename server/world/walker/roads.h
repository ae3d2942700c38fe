// A vehicle stops for a walker, and a walker stops for a vehicle that fills its way. These tell a
// walker when it is the one that must move.

#pragma once

#include "world/walker/walker_state.h"

// A parked vehicle that has somewhere to go, and whose road the walker stands in; or NO_SLOT.
Slot road_find_held_up(const World *world, const Walker *walker);
// The strip ahead of a vehicle and behind it that it needs clear.
Edge road_of(const World *world, Slot vehicle);
// Whether it is driving on beyond that spot, or has gone out of the world.
bool road_has_passed(const World *world, ActorId vehicle, Vec2 spot);
