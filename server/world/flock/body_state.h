// The bodies system from the inside. Calls run one way: flock.c, bodies.c, body_motion.c,
// bands.c, body_search.c.

#pragma once

#include "crowd/crowd.h"
#include "geometry/edge.h"
#include "world/flock/bands.h"
#include "world/state/core.h"

STATE_TYPES_BEGIN
typedef struct Pull {
    Slot slot;
    Vec2 acceleration;
} Pull;

// An actor that is a stronger threat than usual for a while.
typedef struct TimedThreat {
    Slot slot;
    float reach, strength;
    uint32_t ticks_left;
} TimedThreat;
STATE_TYPES_END

typedef enum BodyFlag {
    BODY_IS_CLEAR = 1 << 0,        // so that its next touch counts as a contact
    BODY_WAS_DISTURBED = 1 << 1,   // between steering and motion, which it then sits out
    BODY_MET_ONLY_GROUND = 1 << 2, // in the last motion
    BODY_TURNED_NEGATIVE = 1 << 3, // from an edge, in the last motion; only if it is fast
    BODY_TURNED_POSITIVE = 1 << 4,
} BodyFlag;

// What one thread needs and finds while it moves bodies.
typedef struct MotionWorker {
    Edges edges;
    uint64_t contacts;
    float longest_step_cm;
} MotionWorker;

// What finds bodies by place; see body_search.c.
typedef struct BodySearch {
    bool trusts_crowd;
    float longest_step_cm; // of a free body since the crowd was sorted
    SlotList strays;       // moved otherwise since then
    Grid loose;
    bool loose_is_sorted;
    uint32_t strays_in_loose;
    ARRAY(GridLink) loose_links;
} BodySearch;

// A body's row is a GridLink: its slot, and the index of its settings.
typedef TABLE(GridLink) BodyTable;

typedef struct Bodies {
    BodyTable free, driven; // by their role: ROLE_FREE, and all the others
    SettingsPool pool;
    Bytes flags; // by slot
    TABLE(Pull) pulls;
    TABLE(TimedThreat) timed_threats;
    ARRAY(Vec2) held; // by slot, as CrowdInput.held; empty while there are too few to coast

    Crowd crowd;
    ARRAY(GridEntry) driven_circles;
    ARRAY(Threat) threats;
    ARRAY(bool) may_coast; // for each of the settings
    Bands bands;
    ARRAY(MotionWorker) workers;
    bool is_steered; // and not yet moved
    SlotList disturbed;
    BodySearch search;
} Bodies;

static inline Bodies *bodies_of(const World *world)
{
    return world->states[SYSTEM_BODIES];
}

static inline const BodySettings *bodies_settings_at(const Bodies *bodies, uint32_t index)
{
    return &bodies->pool.shared.items[index].settings;
}

// Null unless the actor has a row. Valid until any body's settings are set.
const BodySettings *body_find_settings(const Bodies *bodies, Slot slot);
// The body's settings or, if it has no row yet, those that its definition gives.
BodySettings body_settings(World *world, Slot slot);
HeededTags body_tags(World *world, Slot slot);
// What follows from the actor, such as its radius and role, is filled in.
void body_set_settings(World *world, Slot slot, BodySettings settings, HeededTags tags);

// The two phases.
void bodies_steer(World *world);
void bodies_move(World *world);

// The crowd has just been sorted.
void body_search_restart(BodySearch *search);
// This body is new, or is not where the last motion left it.
void body_search_note(Bodies *bodies, Slot slot);
void body_search_free(BodySearch *search);
