// Where a vehicle is going to be: its poses at even steps, found by driving its line in thought.
//
// A plan starts at the vehicle's own body and takes corners as the vehicle will. So one test, of
// two rectangles, serves crossings at any angle, merges, turns about and pulling out alike.

#pragma once

#include "world/vehicle/line.h"

#define PLAN_STEP_CM 100.0f

enum {
    PLAN_MOST_POSES = 41,
    // So many poses share a box, by which searches skip them.
    PLAN_PIECE_POSES = 7,
    PLAN_MOST_PIECES = (PLAN_MOST_POSES + PLAN_PIECE_POSES - 1) / PLAN_PIECE_POSES,
};

typedef struct Plan {
    uint32_t count;  // at least 1: where it is now
    float length_cm; // how far it may be driven
    bool ends;       // because the way does, and not just the plan
    Box bounds;      // boxes are of the poses' centres
    Box pieces[PLAN_MOST_PIECES];
    Pose poses[PLAN_MOST_POSES];
} Plan;

// The poses from `first` up to, but not including, `end`.
typedef struct PlanRange {
    uint32_t first, end;
} PlanRange;

// It goes to the end of the line, but no farther than `most_cm`. With no stretch it goes straight.
void plan_make(Plan *plan, const Line *line, Pose pose, float max_speed, float most_cm);

// The index of the pose nearest to that far along.
static inline uint32_t plan_index(const Plan *plan, float distance_cm)
{
    return (uint32_t)float_clamp(distance_cm / PLAN_STEP_CM + 0.5f, 0, (float)(plan->count - 1));
}

// Holds every pose whose centre is within reach of the point, and may be empty.
PlanRange plan_near(const Plan *plan, Vec2 point, float reach_cm);
// How far it can be driven before a rectangle of that size touches another; INFINITY if none does.
float plan_gap_cm(const Plan *plan, Pose other, Vec2 half_size);
