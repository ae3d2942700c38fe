// What it takes to be at a point, for walkers and vehicles alike: to be near it, and on its side of
// every wall.

#pragma once

#include "geometry/edge.h"
#include "world/state/core.h"

// Whether a solid edge lies across the straight line from a spot of the body's to the goal. A goal
// that is itself within something solid, such as the middle of a well, is open to all round that.
bool reach_is_walled_off(const World *world, Slot body, Vec2 from, Vec2 goal, Edges *scratch);

// Only a few fit within a point's reach. This is how far beyond it a crowd counts as being there:
// the radius of the disc that bodies fill, given the sum of the squares of their radii.
float reach_crowd_cm(float radii_squared, bool is_hemmed_in);

typedef struct Reach {
    Vec2 goal;
    float radius;
    Slot point; // the actor that is at the goal, or NO_SLOT
} Reach;

bool reach_holds(const World *world, Slot body, Vec2 position, Reach reach, Edges *scratch);
// Whether it holds the body now, or did at some time in this tick's step.
bool reach_is_met(const World *world, Slot body, Reach reach, Edges *scratch);
