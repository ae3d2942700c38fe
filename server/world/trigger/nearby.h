// Finds actors of every sort by distance.

#pragma once

#include "world/state/core.h"

// Appends the live actors whose centres are within the radius: nearest first, then oldest first.
void actors_within(World *world, Vec2 centre, float radius, SlotList *found);
