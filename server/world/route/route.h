// A route, as seen by whatever drives it.
//
// The route decides where to go. A walker is sent there and found to have arrived with no help, but
// a vehicle reads the legs ahead of it and says when it has come to the end of the first.
//
// So that a vehicle need not stop at every point, its route asks the order early: whenever the last
// leg ends within ROUTE_HORIZON_CM, measured along the legs, at a point whose only action is
// `go_next`. The rule for driving is then short: drive through the end of every leg but the last,
// and be able to stop at the end of the last.

#pragma once

#include "world/state/core.h"

enum {
    ROUTE_HORIZON_CM = 4000,
    ROUTE_MOST_LEGS = 64,
};

typedef struct RouteLeg {
    // Counts up from 1 over the route's life, so a leg with a known number is a known leg.
    uint32_t number;
    ActorId point; // NO_ACTOR for a bare spot
    Vec2 end;      // where the point is now
    float reach;
} RouteLeg;

// Writes the legs that are still to be driven, in order, and returns how many. There are none while
// the actor is at a point, waits there, has finished, or has no route. A stopped route keeps its
// legs. Besides growing at the end and being used up, they can be cut short or replaced on any
// tick: by `go_next`, by `override`, or by the loss of a point.
uint32_t route_legs(const World *world, Slot slot, RouteLeg legs[ROUTE_MOST_LEGS]);

// The vehicle has passed the end of its first leg, or has stopped there. This only takes a note,
// so it is safe within any loop. The leg is gone, and the point's actions have begun, by the end of
// the tick's PHASE_OVERLAP.
void route_note_arrival(World *world, Slot slot);

// Call it after symbol_respell(), since routes know their points by a hash of the name.
void routes_note_names(World *world);
