// What a walker does when jostling gets it no nearer.

#pragma once

#include "world/walker/walker_state.h"

// Starts to watch a walker that is held up, unless it is being watched.
void stall_begin(World *world, const Walker *walker);
// For how long it has come no nearer; 0 if it is not held up.
Tick stall_ticks(const World *world, const Walker *walker);

// Whether the ground is, across its path where it stands.
bool stall_is_narrower_than(const World *world, const Walker *walker, float width_cm);

// How far behind another a walker may be and still be queued behind it.
static inline float stall_queue_gap_cm(float radius)
{
    return 1 + 0.4f * radius;
}

// Call it before each round of turns.
void stalls_review(World *world);
