// Bodies that cannot give way, such as a car, and the walkers' ways round them.

#pragma once

#include "world/walker/walker_state.h"

enum {
    DETOUR_MOST_BODIES = 128
};

// Call it on every tick. A driven body counts as parked once it has stood for two seconds.
void parked_update(World *world);
// Works out what is not state, after a restore.
void parked_index(World *world);

// Null unless the body is parked. Any number is safe to ask about.
const Edge *parked_hull(const World *world, Slot body);
// ground_barriers(), with the hulls of parked bodies among the edges.
Barriers parked_barriers(const World *world, Box box, Slot walker, Edges *scratch);

// Notes the parked bodies that lie across its path ahead, and forgets those that have left. True
// if it needs a new path for either reason.
bool detour_review(World *world, const Walker *walker);
// Replaces `hulls` with those that the walker's next path must go round.
void detour_list_hulls(const World *world, Slot walker, Edges *hulls);
void detour_end(World *world, Slot walker);
