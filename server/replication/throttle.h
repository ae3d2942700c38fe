// Decides when an actor's changed properties go out.
//
// It behaves as if every actor were looked at on a schedule: at its update rate while it is busy,
// and ever more rarely once it goes quiet. But only a change makes it work out when the next look
// would be, so actors that do not change cost nothing.

#pragma once

#include "base/int_map.h"
#include "replication/track_grid.h"
#include "world/view.h"

typedef struct Watch Watch;

typedef struct Throttle {
    IntMap by_slot; // indices into `watches`, which only actors with properties have
    ARRAY(Watch) watches;
    ARRAY(ActorId) waiting; // for their next look
    Slots changed;          // those in which this tick's looks found something
} Throttle;

void throttle_note(Throttle *throttle, const View *view, ViewChange change, Tick now);
void throttle_forget(Throttle *throttle, Slot slot);
// Takes the looks that are due.
void throttle_look(Throttle *throttle, const View *view, Tick now);
void throttle_free(Throttle *throttle);

// Null if the actor has no properties.
Watch *throttle_find(const Throttle *throttle, Slot slot);
// Whether a client that has all that was sent up to the time `since` may lack this property's
// present value. If so, the caller is taken to send it. Several threads may call this at once.
bool throttle_read(Watch *watch, uint32_t index, Value value, Tick since);
