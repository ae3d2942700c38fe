// How a player drives. They steer as they do on foot, toward where they want to go, and the vehicle
// turns or reverses to go there. So keys, a stick and a finger need no second scheme.
//
// The server and a client's prediction both call this, and get the same bits.

#pragma once

#include "geometry/edge.h"
#include "motion/chassis.h"
#include "motion/steer.h"

// The pedals and the wheel that a steer comes to.
Controls driving_controls(Chassis chassis, Steer steer, float max_speed);

// One tick, scraping along whatever it meets. The barriers must hold every solid edge within
// driving_reach() of the centre; more, in any order, change nothing.
Chassis driving_step(Chassis chassis, Steer steer, float max_speed, const Barriers *barriers);

// For so many ticks.
float driving_reach(float speed, float max_speed, uint32_t ticks);

// A vehicle that stands is a barrier like any other, and these are its edges.
void driving_append_sides(Pose pose, Edges *edges);

// The gap that a step leaves to an edge, which is more than rounding can close.
#define DRIVING_SKIN_CM 0.5f
