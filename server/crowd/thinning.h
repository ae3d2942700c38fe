// Bounds the cost of a clump, in which every body is within reach of every other.
//
// The ground is cut into squares as high as the grid's rows. Where more bodies are in one than
// could ever stand there, an even sample of them stands for the rest: all are still steered, but by
// that sample alone. It depends only on the sorted grid, so on neither the vector width nor the
// threads.

#pragma once

#include "base/int_map.h"
#include "crowd/grid.h"
#include "crowd/traits.h"

enum {
    // A square shows this many sheep, or larger bodies: twice as many sheep as fit in it. Smaller
    // bodies count by their area, so more are shown, up to the second figure.
    MOST_SEEN_IN_SQUARE = 128,
    MOST_SMALL_SEEN_IN_SQUARE = 1024,
};

// In small bodies.
typedef struct SquareLoad {
    uint64_t total, credit;
} SquareLoad;

// A zeroed one is empty. It keeps nothing from one call to the next but its memory.
typedef struct Thinning {
    IntMap squares; // to their loads
    ARRAY(SquareLoad) loads;
    ARRAY(GridEntry) sample;
    Grid grid;
} Thinning;

// The bodies that others can see, until the next call. With no clump, that is `grid` itself.
const Grid *thinning_apply(Thinning *thinning, const Grid *grid, const Traits *traits,
                           float height_cm, Workers *workers);
void thinning_free(Thinning *thinning);
