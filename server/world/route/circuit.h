// A circuit is a route's list of points. All the routes that name the same points share one, and
// with it all that has been worked out about which points are near which.

#pragma once

#include "world/route/points.h"

typedef uint32_t CircuitId;

// In place of an index into a circuit.
#define NO_STOP UINT32_MAX

STATE_TYPES_BEGIN
// One entry of the list.
typedef struct Stop {
    PointKey key;
    ActorId surveyed; // the point that had this name when it was last looked for, or NO_ACTOR
    Vec2 position;    // where that point was then
    Symbol name;
    uint32_t is_repeat; // an earlier entry has the same name
} Stop;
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
