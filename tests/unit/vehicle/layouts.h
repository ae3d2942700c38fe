// Generated road layouts, as YAML in the arena. In each, every vehicle has a way for ever.

#pragma once

#include "unit/vehicle/roads.h"

typedef struct Layout {
    const char *sort; // in words
    const char *scene;
} Layout;

// Seeds take the sorts in turn: rings, grids, T-junctions and dead ends, with fixed routes and then
// with random ones.
enum {
    LAYOUT_SORTS = 8
};

Layout layout_generate(Arena *arena, uint64_t seed);
