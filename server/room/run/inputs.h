// The inputs that are being gathered for one step of the world.

#pragma once

#include "base/arena.h"
#include "world/world.h"

// Zeroed, it is empty.
typedef struct Inputs {
    ARRAY(Input) list;
    Arena arena; // for what they point to
} Inputs;
