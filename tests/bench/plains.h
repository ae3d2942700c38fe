// The plains as the flock's benchmarks run it: a world, and the players that wander over it.

#pragma once

#include <time.h>

#include "bench/worlds.h"
#include "herding/herding.h"

typedef struct Plains {
    World *world; // null if it is not open
    const View *view;
    ARRAY(Herding) minds; // one for each player
    ARRAY(Input) inputs;
} Plains;

// On one thread, with the best vector width, and so many herders that wander as the bots do.
Plains plains_open(const Scene *scene, uint32_t herders);
// One that carries on exactly as `plains` would.
Plains plains_copy(Bench *bench, const Plains *plains, Simd simd, Workers *workers);
void plains_close(Plains *plains);

// Returns the mean milliseconds of a step and its publishing, by this clock.
double plains_run(Plains *plains, uint32_t ticks, clockid_t clock);
