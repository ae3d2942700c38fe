// A circuit is a route's list of points. All the routes that name the same points share one, and
// with it all that has been worked out about which points are near which.

#pragma once

#include "base/int_map.h"
#include "world/route/points.h"

typedef uint32_t CircuitId;

// In place of an index into a circuit.
#define NO_STOP UINT32_MAX

STATE_TYPES_BEGIN
// One entry of the list.
typedef struct Stop {
    PointKey key;
    ActorId located; // the point that had this name when it was last looked for, or NO_ACTOR
    Vec2 position;   // where that point was then
    Symbol name;
    uint32_t is_repeat; // an earlier entry has the same name
} Stop;

typedef struct Circuit {
    Block stops;
    uint64_t names_hash;
    uint32_t users;     // 0 while the entry is free
    uint32_t is_newest; // of those with these names: the one that is handed out
} Circuit;
STATE_TYPES_END

// Indices into a circuit, valid until the next call to anything here.
typedef struct StopList {
    const uint32_t *items;
    uint32_t count;
} StopList;

// Each of these gives a circuit that the caller must release.
CircuitId circuit_take(World *world, NameList names);
CircuitId circuit_take_for_route(World *world, const ActorDef *def);
// Trades a circuit for one with the same names, whose distances are those of this tick. That is
// the same one unless a point has moved.
CircuitId circuit_renew(World *world, CircuitId id);
void circuit_release(World *world, CircuitId id);

uint32_t circuit_count(const World *world, CircuitId id);
// Valid until the heap grows.
const Stop *circuit_stops(const World *world, CircuitId id);
// `hint` if that entry has the name, or else the first that has, or NO_STOP.
uint32_t circuit_find(const World *world, CircuitId id, PointKey key, uint32_t hint);

// Which points a random order draws from.
typedef struct Shortlist {
    uint32_t nearest; // 0 for all
    PriorityMode priority;
    uint32_t from; // the point that distances count from, which is left out; or NO_STOP
    Vec2 origin;   // what they count from if there is no such point
} Shortlist;

// Those points, each once, out of the ones that are there and not stopped.
StopList circuit_shortlist(World *world, CircuitId id, Shortlist wanted);

typedef struct CircuitCache CircuitCache;
typedef struct HeapEntry HeapEntry;

typedef struct Circuits {
    ARRAY(Circuit) circuits;
    ARRAY(CircuitId) unused;

    ARRAY(CircuitCache) caches; // one for each circuit
    IntMap newest;              // by the hash of the names
    ARRAY(uint64_t) known;      // that hash for the route of each of the scene's definitions, or 0
    ARRAY(HeapEntry) nearest;
    ARRAY(uint32_t) picked;
} Circuits;

// They are the first member of the route component's state, and it passes these hooks on.
extern const StateRule CIRCUIT_RULES[];
bool circuits_restored(World *world); // once the routes have counted themselves as users
void circuits_scene_loading(World *world);
// Makes each stop's key that of its name again, and notes that name under the key that it had.
void circuits_note_names(World *world, IntMap *names);
void circuits_close(World *world);
