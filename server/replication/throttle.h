// Decides when an actor's changed properties go out.
//
// It behaves as if every actor were looked at on a schedule: at its update rate while it is busy,
// and ever more rarely once it goes quiet. But only a change makes it work out when the next look
// would be, so actors that do not change cost nothing.

#pragma once

#include "common/int_map.h"
#include "replication/grid.h"
#include "world/view.h"

typedef struct Watch Watch;

typedef struct Throttle {
    IntMap by_slot; // indices into `watches`, which only actors with properties have
    ARRAY(Watch) watches;
    ARRAY(ActorId) waiting; // for their next look
    Slots changed;          // those in which this tick's looks found something
} Throttle;

void throttle_note(Throttle *throttle, const View *view, ViewChange change, Tick beat);
void throttle_forget(Throttle *throttle, Slot slot);
// Takes the looks that are due.
void throttle_look(Throttle *throttle, const View *view, Tick beat);
void throttle_free(Throttle *throttle);

// A bit for each of the actor's properties that a client may lack if it had all that was sent up to
// the beat `since`. The caller is taken to send their present values. Any thread may call this.
uint64_t throttle_read(const Throttle *throttle, const View *view, Slot slot, Tick since);
