// Whether one point can be seen from another.

#pragma once

#include "world/ground/ground.h"

// A point, and the actor that is there, whose own outline hides nothing; or NO_SLOT.
typedef struct Spot {
    Vec2 position;
    Slot actor;
} Spot;

// A long line is tested in pieces of this length, so that only the edges near it are gathered.
#define SIGHT_PIECE_CM 2000.0f

// Whether the straight line between them is within the world, and touches no wall or solid outline.
bool sight_is_clear(const Ground *ground, Spot from, Spot to, Edges *scratch);
