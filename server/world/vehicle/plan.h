// Where a vehicle is going. Its line is what it steers by: straight segments from the last corner
// that it passed. Its plan is its poses at even steps, found by simulating that steering 40 m
// ahead.
//
// A plan starts at the vehicle's own body and takes corners as the vehicle will. So one test, of
// two rectangles, serves crossings at any angle, merges, U-turns and pulling out alike.

#pragma once

#include <assert.h>
#include <stdint.h>

#include "world/vehicle/manoeuvre.h"

// Through a right angle, or anything sharper.
#define LINE_CORNER_SPEED 450.0f
// How far beyond a point's reach a vehicle may drive through it: as it rounds the corner, and as it
// goes round something that stands on its line.
#define CORNER_LEEWAY_CM 300.0f
#define PASSING_LEEWAY_CM 600.0f
// It cannot be asked to stop more exactly.
#define LEAST_REACH_CM 10.0f

enum {
    LINE_MOST_SEGMENTS = 48
};

typedef struct LineSegment {
    Vec2 from, to, direction;
    float length_cm;
    float reach_cm; // of the point at its end
    // It is driven to its very end, being the last or before a hairpin. Other corners are rounded.
    bool has_sharp_end;
} LineSegment;

typedef struct Line {
    Pose start;
    uint32_t count;
    float ahead_cm;      // from the vehicle to the end
    float offset_cm;     // how far to its right the vehicle is to drive
    float keep_right_cm; // so much more, until it nears the end of the first segment
    LineSegment segments[LINE_MOST_SEGMENTS];
} Line;

void line_begin(Line *line, Vec2 from, Pose vehicle);
// Adds a corner, and says whether there is any use in adding more.
bool line_extend(Line *line, Vec2 to, float reach_cm, Vec2 vehicle);

static inline float segment_progress_cm(const LineSegment *segment, Vec2 position)
{
    return vec2_dot(vec2_subtract(position, segment->from), segment->direction);
}

// The rest need at least one segment.

// Whether a vehicle on that segment has left it behind.
bool line_is_passed(const Line *line, uint32_t segment, Vec2 position);
// Whether one that is not steering by the line is done with that segment: it is within the reach of
// the end, or has passed that within so much more.
bool line_is_done(const Line *line, uint32_t segment, Vec2 position, float leeway_cm);
// Pure pursuit: the curvature that takes the rear axle to a point some way along the line.
float line_pursue(const Line *line, uint32_t segment, Pose pose, float speed);
// How far to the right of a segment it is to drive, at that far along.
float line_offset_at(const Line *line, const LineSegment *segment, float along_cm);
// Where it is to drive, so far along from the start.
Pose line_pose_at(const Line *line, float along_cm);
// The most speed that the corners ahead allow.
float line_corner_speed(const Line *line, Pose pose);
// How far the line runs straight on from the vehicle.
float line_straight_cm(const Line *line, Vec2 position);

#define PLAN_STEP_CM 100.0f

enum {
    PLAN_MOST_POSES = 41,
    // So many poses share a box, by which searches skip them, and are tested together.
    PLAN_CHUNK_POSES = 4,
    PLAN_MOST_CHUNKS = 12, // whole vectors of them
};

_Static_assert(PLAN_MOST_POSES <= PLAN_MOST_CHUNKS * PLAN_CHUNK_POSES, "the chunks hold all poses");
_Static_assert(PLAN_MOST_CHUNKS *PLAN_CHUNK_POSES < 64, "a PoseSet has a bit for each pose");

typedef struct Plan {
    uint32_t count;     // at least 1: where it is now
    float length_cm;    // how far it may be driven
    bool ends;          // because the way does, and not just the plan
    float manoeuvre_cm; // so much of its start is a manoeuvre
    Box bounds;         // boxes are of the poses' centres
    Box chunks[PLAN_MOST_CHUNKS];
    Pose poses[PLAN_MOST_CHUNKS * PLAN_CHUNK_POSES]; // the last is repeated to fill its chunk
} Plan;

// A bit for each of a plan's poses.
typedef uint64_t PoseSet;

// Takes the earliest out of a set that is not empty.
static inline uint32_t pose_set_pop(PoseSet *set)
{
    assert(*set != 0);
    uint32_t index = (uint32_t)__builtin_ctzll(*set);
    *set &= *set - 1;
    return index;
}

// It goes to the end of the line, but no farther than `most_cm`. With no segment it goes straight.
void plan_make(Plan *plan, const Line *line, Pose pose, float max_speed, float most_cm);

// The same, but first through a manoeuvre; and no farther, if the line is null. A rectangle is the
// same from either end, so a pose in reverse faces the way that it goes.
void plan_make_after(Plan *plan, const Manoeuvre *manoeuvre, const Line *line, Pose pose,
                     float max_speed, float most_cm);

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
