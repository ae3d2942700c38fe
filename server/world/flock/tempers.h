// The settings of bodies, each set stored once however many bodies have it. A flock of a million
// has one temper, and a member whose settings are changed moves to another.

#pragma once

#include "base/int_map.h"
#include "crowd/crowd.h"
#include "world/state/system.h"

typedef enum Role {
    ROLE_ABSENT, // not yet in play
    ROLE_FREE,   // moved by the crowd's rules
    ROLE_DRIVEN, // one circle, moved by something else or by nothing
    ROLE_PART,   // driven, and one of several circles that count as one body
} Role;

STATE_TYPES_BEGIN
typedef struct Temper {
    Traits traits; // as set, whether or not it flocks now
    float hull_radius, hull_half_length;
    uint16_t role;
    bool flocks, is_herder;
} Temper;

typedef struct SharedTemper {
    Temper temper;
    uint32_t users;
} SharedTemper;
STATE_TYPES_END

// A zeroed set is empty. The first two arrays are state.
typedef struct Tempers {
    ARRAY(SharedTemper) shared;
    ARRAY(uint32_t) unused;

    ARRAY(Traits) traits; // what each comes to for the kernel
    IntMap by_hash;
    bool keeps_unused; // while a sorted crowd may still refer to them
} Tempers;

// Each taking of an index is ended by one release.
uint32_t tempers_take(Tempers *tempers, const Temper *temper);
void tempers_release(Tempers *tempers, uint32_t index);

extern const StateRule TEMPER_RULES[]; // for a SharedTemper
// Works out the rest from the state.
void tempers_rebuild(Tempers *tempers);
// Frees what is not state.
void tempers_close(Tempers *tempers);
