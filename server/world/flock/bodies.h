// Steers and moves all solid bodies, and finds them by where they are.

#pragma once

#include "world/core.h"

// Appends the bodies in play whose centres are now in the box, in no useful order.
void bodies_in_box(World *world, Box box, SlotList *found);
