// Actors that are destroyed after a time. One that is waiting costs nothing but its timer.

#pragma once

#include "world/state/core.h"

// Seconds from now, or from begin_play if that is yet to come; 0 for ever.
void actor_set_lifespan(World *world, Slot slot, double seconds);
