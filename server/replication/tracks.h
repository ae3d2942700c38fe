// What replication remembers of each actor, once for all connections: the course that it last
// published, the rule that says who may see it, and what is new about it this tick.

#pragma once

#include "base/memory.h"
#include "motion/reckoning.h"
#include "os/workers.h"
#include "replication/lanes.h"
#include "replication/new_courses.h"
#include "replication/throttle.h"
#include "replication/track_grid.h"
#include "world/view.h"

// The rounding of a ball's course: 2 cm, and 4 cm/s.
enum {
    MOVE_POSITION_STEP = 2 * COURSE_UNITS_PER_CM,
    MOVE_VELOCITY_STEP = 4,
};

// The first of the relevancy rules that applies to a connection that does not own the actor.
typedef enum Rule {
    RULE_ABSENT, // the slot is empty
    RULE_ALWAYS,
    RULE_OWNER_ONLY,
    RULE_AS_PARENT,
    RULE_HIDDEN,
    RULE_DISTANCE,
} Rule;

typedef enum News {
    NEWS_COURSE = 1 << 0,
    NEWS_JUMP = 1 << 1,
    NEWS_APPEARANCE = 1 << 2,
    NEWS_OUTLINE = 1 << 3,
    NEWS_PROPERTIES = 1 << 4,
    NEWS_ATTACHMENT = 1 << 5,
    NEWS_SPAWNED = 1 << 6,
    NEWS_OF_CHILDREN = 1 << 7, // something that rides on it, at any depth, has news
    NEWS_RELEVANCY = 1 << 8,   // any connection may have gained or lost it, wherever that looks
} News;

// What a connection reads of an actor that has news or has crossed its boundary: one cache line.
typedef struct Track {
    _Alignas(CACHE_LINE_BYTES) Course course;
    float enter_squared, leave_squared; // distances from a viewpoint
    uint32_t generation;
    PlayerId owner;
    uint16_t gathered; // news, until the tick's pass over the tracks takes it up
    uint8_t rule;
    bool is_ball : 1;    // its heading does not matter while it moves
    bool is_settled : 1; // at rest, and its course has been checked since it stopped
    bool is_attached : 1, has_children : 1;
} Track;

// The rest.
typedef struct TrackExtra {
    Slot parent, first_child, next_sibling;
    uint32_t parent_generation;
    float own_reach_cm; // to its farthest corner
    float reach_cm;     // or child
    float heading;      // at the last tick
    uint64_t appearance_hash;
    EndReason end_reason; // of the slot's last tenant
} TrackExtra;

// The courses of four slots once more, in the form that is quickest to check. That is all that a
// tick reads of a ball that goes on as before.
typedef struct Guesses {
    Floats x, y, vx, vy;
    Floats age; // in ticks; NaN for a slot that needs a closer look in any case
} Guesses;

// What happened in one tick to a run of slots.
typedef struct RunSummary {
    float longest_step_squared; // of those without NEWS_RELEVANCY
    uint32_t news;              // of any of them
} RunSummary;

typedef ARRAY(Vec2) Positions;

typedef struct Tracks {
    Track *items; // by slot
    uint32_t count, capacity;
    Positions positions, previous; // in this tick and the last
    ARRAY(Guesses) guesses;
    ARRAY(uint16_t) news; // of this tick
    ARRAY(TrackExtra) extras;
    Throttle throttle;
    Slots attached;

    ARRAY(RunSummary) summaries;
    bool needs_filing; // the next three no longer hold the right actors

    // Between them, these lead a connection to all that it must look at.
    TrackGrid grid;
    Slots always, owned;
    Slots news_for_all;
    NewCourses new_courses;
} Tracks;

// `now` counts the calls; `is_fresh` is false if the last call had this same view.
void tracks_update(Tracks *tracks, const View *view, Tick now, bool is_fresh, Workers *workers);
// Brings the grid and the lists up to date. Only connections need them, so it may be left out.
void tracks_index(Tracks *tracks, const View *view, Workers *workers);
void tracks_free(Tracks *tracks);

// The rest is from courses.c.

enum {
    COURSES_AT_ONCE = 4096
};

// Publishes a new course for each of these slots that has strayed from its last, and notes their
// positions. Until then, `positions` holds those of two ticks ago. `first` is a multiple of LANES.
RunSummary courses_update(Tracks *tracks, const View *view, Slot first, Slot end);
// Call for a track that has been changed, before the next update.
void courses_doubt(Tracks *tracks, Slot slot);
