// What replication remembers of each actor, once for all connections: the course that it last
// published, the rule that says who may see it, and what is new about it this tick.

#pragma once

#include "common/reckoning.h"
#include "common/workers.h"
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
    NEWS_UPHEAVAL = 1 << 8,    // any connection may have gained or lost it, wherever that looks
} News;

// What every tick reads, in one cache line.
typedef struct Track {
    Course course;
    Vec2 position, previous;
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

// What happened in one tick to a run of slots.
typedef struct Stirring {
    float longest_step_squared; // of those without an upheaval
    uint32_t news;              // of any of them
} Stirring;

typedef struct Tracks {
    Track *items; // by slot
    uint32_t count, capacity;
    ARRAY(uint16_t) news; // of this tick
    ARRAY(TrackExtra) extras;
    Throttle throttle;
    Slots attached;

    ARRAY(Stirring) stirrings;
    bool needs_filing; // the next three no longer hold the right actors

    // Between them, these lead a connection to all that it must look at.
    TrackGrid grid;
    Slots always, owned;
    Slots news_for_all;
} Tracks;

// `beat` counts the calls; `is_fresh` is false if the last call had this same view.
void tracks_update(Tracks *tracks, const View *view, Tick beat, bool is_fresh, Workers *workers);
// Brings the grid and the lists up to date. Only connections need them, so it may be left out.
void tracks_index(Tracks *tracks, const View *view, Workers *workers);
void tracks_free(Tracks *tracks);

// Publishes a new course for each of these slots that has strayed from its last. From courses.c.
Stirring courses_update(Tracks *tracks, const View *view, Slot first, Slot end);
