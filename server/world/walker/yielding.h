// Has walkers get out of the way of those whose turn it is.

#pragma once

#include "world/walker/walker_state.h"

// Call it after each round of turns.
void walkers_yield(World *world);
