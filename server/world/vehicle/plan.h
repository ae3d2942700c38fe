// Where a vehicle is going to be: its poses at even steps, found by driving its line in thought.
//
// A plan starts at the vehicle's own body and takes corners as the vehicle will. So one test, of
// two rectangles, serves crossings at any angle, merges, turns about and pulling out alike.

#pragma once

#include "world/vehicle/line.h"

#define PLAN_STEP_CM 100.0f

enum {
    PLAN_MOST_POSES = 41,
    // So many poses share a box, by which searches skip them, and are tested together.
    PLAN_PIECE_POSES = 4,
    PLAN_MOST_PIECES = 12, // whole vectors of them
};

_Static_assert(PLAN_MOST_POSES <= PLAN_MOST_PIECES * PLAN_PIECE_POSES, "the pieces hold all poses");

typedef struct Plan {
    uint32_t count;  // at least 1: where it is now
    float length_cm; // how far it may be driven
    bool ends;       // because the way does, and not just the plan
    Box bounds;      // boxes are of the poses' centres
    Box pieces[PLAN_MOST_PIECES];
    Pose poses[PLAN_MOST_PIECES * PLAN_PIECE_POSES]; // the last is repeated to fill its piece
} Plan;

// A bit for each of a plan's poses.
typedef uint64_t PoseSet;

// Takes the earliest out of a set that is not empty.
static inline uint32_t pose_set_pop(PoseSet *set)
{
    uint32_t index = (uint32_t)__builtin_ctzll(*set);
    *set &= *set - 1;
    return index;
}

// It goes to the end of the line, but no farther than `most_cm`. With no stretch it goes straight.
void plan_make(Plan *plan, const Line *line, Pose pose, float max_speed, float most_cm);

// The index of the pose nearest to that far along.
static inline uint32_t plan_index(const Plan *plan, float distance_cm)
{
    return (uint32_t)float_clamp(distance_cm / PLAN_STEP_CM + 0.5f, 0, (float)(plan->count - 1));
}

// Holds every pose whose centre is within reach of the point, and may be empty.
PoseSet plan_near(const Plan *plan, Vec2 point, float reach_cm);
// The poses at which a rectangle of that half size touches another. None that does is out of reach.
PoseSet plan_touching(const Plan *plan, Pose other, Vec2 half_size, float reach_cm);
// How far it can be driven before a rectangle of that size touches another; INFINITY if none does.
float plan_gap_cm(const Plan *plan, Pose other, Vec2 half_size);
