// The control_point component: a named place with a number of seats, and a count of who claims it.
//
// A point only counts. Whose the claims are is known to the routes; see legs.h.

#pragma once

#include "world/state/core.h"

// How a point looks to an actor that might choose it.
typedef enum PointState {
    POINT_FREE,
    POINT_TARGETED, // full, and all who claim it are on their way
    POINT_OCCUPIED, // full, and all who claim it are there
    POINT_MIXED,
    POINT_ABSENT, // not in the world, about to leave it, or stopped
    POINT_STATE_COUNT,
} PointState;

// What stands for a point's name. Routes keep these, so that a point can come and go.
typedef uint64_t PointKey;

static inline PointKey point_key(const char *name)
{
    return hash_text(name);
}

// The oldest point of that name, or NO_SLOT.
Slot point_find(World *world, PointKey key);

// For an actor that gets its name late. It need not be a point.
void point_note_name(World *world, Slot slot);

// Whether it can be chosen, if there is room. Here and below the slot may be NO_SLOT.
bool point_is_open(const World *world, Slot slot);
// To an actor that has no claim on it.
PointState point_state(const World *world, Slot slot);

// Adds to the numbers of those who are on their way and those who are there.
void point_count_claims(World *world, Slot slot, int targeting, int occupying);

// Claims are counted afresh on restoring. False if the point has no seat for this one.
bool point_restore_claim(World *world, Slot slot, bool is_there);

// Changes whenever a point comes, goes, starts or stops, and is never 0. It is not state: use it
// only to skip work that would change nothing.
uint64_t points_version(const World *world);
