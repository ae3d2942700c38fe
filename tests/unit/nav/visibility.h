// The brute-force twin of the mesh and its search: A* over every corner of every grown outline,
// with each line of sight tested against them all.

#pragma once

#include "unit/nav/yard.h"

// Infinite if there is no path. A path may pass where two grown outlines only touch, and may
// go as deep as `slack_cm` into one.
double visibility_length(const Yard *yard, Vec2 from, Vec2 to, float growth_cm, float slack_cm);
