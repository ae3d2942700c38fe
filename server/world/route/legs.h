// What a route keeps, and its legs. A leg is a claim on a point: nothing else makes or frees one,
// so a point's count cannot drift from what the routes hold.
//
// A walker has at most one leg. A vehicle, which asks early, may have many. An actor that is at a
// point has that one leg alone.

#pragma once

#include "world/route/order.h"

// What the actor has been told to do, and has not yet been able to.
typedef enum RouteRequest {
    REQUEST_NONE,
    REQUEST_WALK,
    REQUEST_TELEPORT,
} RouteRequest;

// Whether the order has more points to give.
typedef enum OrderStatus {
    STATUS_OPEN,
    STATUS_ENDING, // it has said "finish", but the actor has legs to go
    STATUS_FINISHED,
    STATUS_FAILED,
} OrderStatus;

STATE_TYPES_BEGIN
typedef struct Leg {
    ActorId point;
    PointKey key;
    uint32_t stop; // its index in the circuit of its time
    uint32_t number;
    float reach;
    uint16_t is_through;    // the point's only action is `go_next`
    uint16_t is_redirected; // the point's `override` was applied early, to ask for the next leg
} Leg;

typedef struct Route {
    Slot slot;
    CircuitId circuit;
    uint32_t current; // the point that was chosen last, or NO_STOP
    uint32_t legs_made;
    Block legs;
    Order order;
    Random random;
    Tick asks_at;           // the order is not asked before this tick
    Tick teleports_at;      // so that a ring of teleports takes a tick for each
    uint8_t request;        // a RouteRequest
    uint8_t status;         // an OrderStatus
    bool is_there;          // it occupies the point of its one leg
    bool has_arrived;       // at the end of its first leg, and that is yet to be acted on
    uint16_t is_asking;     // its order's script is running
    uint16_t interruptions; // choices that actions have forced since motion last ended
} Route;

// See go_to.h. A route that has one has no legs.
typedef struct GoTo {
    Slot slot;
    uint32_t leg;   // the number by which a vehicle knows it
    ActorId target; // or NO_ACTOR, for the spot
    Vec2 spot;
    uint32_t unused;
    uint32_t has_arrived; // a vehicle has said so
} GoTo;
STATE_TYPES_END

typedef struct Routes {
    Circuits circuits;
    TABLE(Route) rows;
    TABLE(GoTo) go_tos;

    // Those that may have work in this tick. Their rows say so too, so these are not state.
    SlotList due, serving;
    uint64_t checked_version; // of the points, when all legs were last looked at

    const OrderQuery *script_query; // while a custom order runs
} Routes;

_Static_assert(offsetof(Routes, circuits) == 0, "circuit.c knows only this part");

static inline Routes *routes_of(const World *world)
{
    return world->states[COMPONENT_ROUTE];
}

// Valid until an action or an order has run.
static inline Route *route_at(const World *world, Slot slot)
{
    return TABLE_GET(&routes_of(world)->rows, slot);
}

static inline uint32_t legs_count(const Route *route)
{
    return BLOCK_COUNT(route->legs, Leg);
}

// Valid until the heap grows.
static inline Leg *legs_of(const World *world, const Route *route)
{
    return heap_at(&world->heap, route->legs);
}

bool legs_claim(const World *world, const Route *route, ActorId point);

// Claims a point of the circuit, which must have room, as a last leg.
void legs_add(World *world, Route *route, uint32_t stop);
// Gives up all but the first so many.
void legs_keep(World *world, Route *route, uint32_t count);
// The first leg is over. If it is the only one, the actor now occupies its point.
void legs_complete_first(World *world, Route *route);

extern const StateRule ROUTE_RULES[];
// Checks a restored route's legs, and makes their claims again.
bool legs_restore(World *world, const Route *route);

// Tells clients, and a walker, where the actor is bound. Call it after any of the three above.
void legs_announce(World *world, const Route *route);
// Points a walker at where the end of its leg now is.
void legs_aim_walker(World *world, const Route *route);
// The same for a go_to.
void legs_aim_at_go_to(World *world, const GoTo *go_to);
// What walkers know its end by: its target or, for a spot, an id that no actor has.
ActorId legs_go_to_place(const GoTo *go_to);
