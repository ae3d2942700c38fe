// What circuit.c keeps, and shortlist.c works from.

#pragma once

#include "base/int_map.h"
#include "world/route/circuit.h"

STATE_TYPES_BEGIN
typedef struct Circuit {
    Block stops;
    uint64_t names_hash;
    uint32_t users;     // 0 while the entry is free
    uint32_t is_newest; // of those with these names: the one that is handed out
} Circuit;
STATE_TYPES_END

typedef struct Candidate {
    Vec2 position;
    int32_t priority;
    uint32_t stop;
} Candidate;

typedef struct Nearness {
    float distance_squared;
    int32_t priority;
    uint32_t stop;
} Nearness;

// What has been worked out about a circuit. It holds for one edition of the points.
typedef struct Atlas {
    uint64_t edition;
    Tick unmoved_until; // before this tick, there is no need to look whether a point has moved
    ARRAY(Candidate) candidates; // the highest priority first
    IntMap shortlists; // by what was asked: where in the pool its count is, then its stops
    ARRAY(uint32_t) pool;
} Atlas;

typedef struct Circuits {
    ARRAY(Circuit) circuits;
    ARRAY(CircuitId) unused;

    ARRAY(Atlas) atlases;  // one for each circuit
    IntMap newest;         // by the hash of the names
    ARRAY(uint64_t) known; // that hash for the route of each of the scene's definitions, or 0
    ARRAY(Nearness) nearest;
    ARRAY(uint32_t) picked;
} Circuits;

// They are a part of the route component's state, and it passes these hooks on.
Circuits *circuits_of(const World *world);
extern const StateRule CIRCUIT_RULES[];
bool circuits_restored(World *world); // once the routes have counted themselves as users
void circuits_scene_loading(World *world);
// Makes each stop's key that of its name again, and notes that name under the key that it had.
void circuits_note_names(World *world, IntMap *names);
void circuits_close(World *world);

// The circuit's atlas, brought up to date.
Atlas *circuit_atlas(World *world, CircuitId id);
