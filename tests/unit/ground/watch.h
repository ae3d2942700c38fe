// Runs a world while checking, from its view alone, that its bodies keep out of its obstacles.

#pragma once

#include "unit/world/rig.h"

// The least gap from any body to a solid outline that could block it, a map's wall or the world's
// edge. It is negative for a body that overlaps one, and -INFINITY for one that is inside.
float watch_clearance(const Rig *rig);

// Fails on a tick that ends with a clearance below `least_cm`.
void watch_run(Rig *rig, uint32_t ticks, float least_cm);

// Whether the last tick made the actor jump.
bool watch_has_jumped(const Rig *rig, const char *name);
