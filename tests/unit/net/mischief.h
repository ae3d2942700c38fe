// Does to a stage, at random, everything that a world can do.
//
// The properties "count" and "copy" always rise together, and each call's argument is a serial
// number.

#pragma once

#include "base/random.h"
#include "unit/net/stage.h"

typedef struct Mischief {
    Stage *stage;
    Random random;
    double serial;
} Mischief;

// Fills the stage with a first cast.
Mischief mischief_begin(Stage *stage, uint64_t seed);
// One tick's worth.
void mischief_make(Mischief *mischief);
// Stops everything, and wakes the dormant, whose changes may rightly never have been sent.
void mischief_end(Mischief *mischief);

Vec2 mischief_somewhere(Mischief *mischief);
