// Grows an outline by a body's radius, into one closed loop on the lattice.
//
// The loop may cross itself. What it blocks is wherever it winds round, and it never winds
// backward, so the windings of many loops add up to their union. Chen and McMains (2005) offset
// polygons by winding numbers in the same way.

#pragma once

#include "base/array.h"
#include "geometry/outline.h"
#include "nav/lattice.h"

typedef ARRAY(Point) Loop;

// How much an obstacle grows for a body of that radius.
float nav_growth_cm(float radius);

// No part of a loop is farther than this from its outline's points or the lines between them.
float nav_growth_reach_cm(float growth_cm);

// Replaces the loop. The outline is in world coordinates, and may run either way round.
void nav_grow(const Outline *outline, float growth_cm, Loop *loop);
