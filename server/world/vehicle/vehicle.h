// What the rest of the world may ask of the vehicles.

#pragma once

#include "world/state/core.h"

// Whether another vehicle can be put there: no body is near, and no vehicle is about to drive
// there.
bool vehicles_have_room_at(World *world, Vec2 spot);
