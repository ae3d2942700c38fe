// How a herder moves. The server and a client's prediction both call this, and get the same bits.

#pragma once

#include "geometry/edge.h"
#include "motion/steer.h"

#define HERDER_ACCELERATION 2000.0f

// One tick. The barriers must hold every solid edge within herder_reach() of the herder; more, in
// any order, change nothing.
Motion herder_step(Motion motion, Steer steer, float radius, float max_speed,
                   const Barriers *barriers);

float herder_reach(Motion motion, float radius);
