// The bodies system from the inside, for the files of this folder.

#pragma once

#include "geometry/edge.h"
#include "world/flock/tempers.h"
#include "world/state/core.h"

STATE_TYPES_BEGIN
typedef struct Pull {
    Slot slot;
    Vec2 acceleration;
} Pull;

typedef struct Scare {
    Slot slot;
    float reach, strength;
    uint32_t ticks_left;
} Scare;
STATE_TYPES_END

typedef enum BodyFlag {
    BODY_IS_CLEAR = 1 << 0,        // so that its next touch counts as a contact
    BODY_WAS_DISTURBED = 1 << 1,   // between steering and motion, which it then sits out
    BODY_MET_ONLY_GROUND = 1 << 2, // in the last motion
} BodyFlag;

// What one thread needs and finds while it moves bodies.
typedef struct Mover {
    Edges edges;
    uint64_t contacts;
    float longest_step_cm;
} Mover;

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

// A body's row is a GridLink: its slot and its temper.
typedef TABLE(GridLink) BodyTable;

typedef struct Bodies {
    BodyTable free, driven; // by their role: ROLE_FREE, and all the others
    Tempers tempers;
    Bytes flags; // by slot
    TABLE(Pull) pulls;
    TABLE(Scare) scares;

    Crowd crowd;
    ARRAY(GridEntry) driven_circles;
    ARRAY(Threat) threats;
    ARRAY(Mover) movers;
    bool is_steered; // and not yet moved
    SlotList disturbed;
    BodySearch search;
} Bodies;

static inline Bodies *bodies_of(const World *world)
{
    return world->states[SYSTEM_BODIES];
}

static inline const Temper *bodies_temper_at(const Bodies *bodies, uint32_t index)
{
    return &bodies->tempers.shared.items[index].temper;
}

// Null unless the actor has a row. Valid until a temper is set.
const Temper *body_find_temper(const Bodies *bodies, Slot slot);
// The body's temper or, if it has no row yet, the one that its definition gives.
Temper body_temper(World *world, Slot slot);
// Takes the settings from `temper`, and the rest from the actor.
void body_set_temper(World *world, Slot slot, Temper temper);

// The two phases.
void bodies_steer(World *world);
void bodies_move(World *world);

// The crowd has just been sorted.
void body_search_restart(BodySearch *search);
// This body is new, or is not where the last motion left it.
void body_search_note(Bodies *bodies, Slot slot);
void body_search_free(BodySearch *search);

// Copies the settings, leaving the radius and the top speed as they are.
void flock_read_settings(World *world, const FlockDef *def, Traits *traits);
