// Who goes through a narrow passage, and who waits.

#pragma once

#include "world/walker/walker_state.h"

// Asks for a turn if a passage is near on the walker's path, and keeps the lane of one that it has
// in step with that path. It goes up to `stride_cm` before it looks again.
void turn_look_ahead(World *world, const Walker *walker, float stride_cm, bool is_new_path);
// Asks for a turn on the path ahead, however wide the ground is there.
Turn *turn_force(World *world, Slot slot);
// Takes a turn back, and grants it no sooner than in so many ticks.
void turn_postpone(World *world, Turn *turn, Tick ticks);
// Does nothing if the walker has none.
void turn_end(World *world, Slot slot);

// One round. It leaves the lanes in the walkers' indexes, `held` and `awaited`.
void turns_grant(World *world);
