// Things to do at a later tick. Waiting costs nothing, so nothing in the world needs polling.
//
// A timer cannot be cancelled. Its system checks, when it fires, whether it still matters.

#pragma once

#include "world/state/core.h"

STATE_TYPES_BEGIN
struct Timer {
    Tick due;
    uint64_t order; // timers of one tick fire in the order that they were set
    ActorId actor;
    uint32_t system; // whose `timer` hook gets it
    uint32_t data;   // for that system to use
};
STATE_TYPES_END

// Timers fire early in a tick. One of 0 ticks fires in this tick if that moment has not passed,
// and otherwise in the next.
void timer_set(World *world, Tick ticks, int system, ActorId actor, uint32_t data);

// Those that are waiting, in no order: for a system to check its own after restoring.
const Timer *timers_list(const World *world, uint32_t *count);

// Fires those that are due.
void timers_run(World *world);
