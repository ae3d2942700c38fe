// A lane is the part of a walker's path that leads up to a narrow passage, through it, and some way
// out of it. It is kept as samples, one radius apart, each with the width of the ground there.
//
//                  #################
//     o . . . . . x x x x x x x x x x . . . . . . . . . .      x  narrow
//                  #################                           .  open
//
// Passages have no names or shapes of their own. Two walkers want the same one if their lanes meet.

#pragma once

#include "base/int_map.h"
#include "world/state/core.h"

enum {
    LANE_MOST_SAMPLES = 256
};

// The width of a sample that is not narrow.
#define LANE_OPEN_CM 1e8f

STATE_TYPES_BEGIN
typedef struct LaneSample {
    Vec2 at;
    Vec2 axis; // the way through: along the passage if it is narrow, and otherwise along the path
    float width_cm;
} LaneSample;
STATE_TYPES_END

typedef ARRAY(LaneSample) LaneSamples;

// What is left of a walker's lane. The samples are borrowed.
typedef struct Lane {
    const LaneSample *samples;
    uint32_t count;
    Slot slot;
    float radius;
} Lane;

static inline bool sample_is_narrow(LaneSample sample)
{
    return sample.width_cm < LANE_OPEN_CM;
}

static inline float lane_spacing_cm(float radius)
{
    return float_max(radius, 5);
}

// The least width in which bodies of those radii pass each other without trouble.
static inline float lane_passing_width_cm(float radius, float other_radius)
{
    return 2.3f * (radius + other_radius);
}

// How near a body's centre may be to a lane's samples before it is in the way.
static inline float lane_clearance_cm(float radius, float other_radius)
{
    return 1.1f * (radius + other_radius);
}

// One sample of a lane in an index.
typedef struct LaneMark {
    LaneSample sample;
    Slot slot;
    float radius;
    uint32_t behind; // how many samples of its lane are
    uint32_t next_in_list;
} LaneMark;

// A cell has a list of narrow marks for each eighth of a turn that their axes may point in, and
// then one of open marks. A link is 1 + the index of a mark, or 0 at the end.
typedef struct LaneCell {
    uint32_t first[9];
} LaneCell;

// Finds lanes by place. A zeroed one must be reset before use.
typedef struct LaneIndex {
    ARRAY(LaneMark) marks;
    ARRAY(LaneCell) cells;
    IntMap cell_indices;
    float cell_cm;
} LaneIndex;

// Returns true to end the search.
typedef bool MarkVisitor(void *context, const LaneMark *mark);

// Empties it, for walkers up to that size.
void lane_index_reset(LaneIndex *index, float largest_radius);
void lane_index_add(LaneIndex *index, Lane lane);
// Visits at least the marks within `reach_cm`. True if a visit ended the search.
bool lane_index_search(const LaneIndex *index, Vec2 at, float reach_cm, MarkVisitor *visit,
                       void *context);
void lane_index_free(LaneIndex *index);

// Whether a body at that spot is within `distance_cm` of the mark, with no wall between.
bool lane_mark_is_near(const World *world, const LaneMark *mark, Vec2 at, float radius,
                       float distance_cm);
// Visits the marks of other lanes that run against this one where there is no room to pass.
bool lane_search_oncoming(const World *world, const LaneIndex *index, Lane lane, MarkVisitor *visit,
                          void *context);
