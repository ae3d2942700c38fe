// Scenes for walkers that are put together line by line, and what all their tests ask of a run.

#pragma once

#include "unit/world/rig.h"

typedef struct Layout {
    Arena arena;
    const char *text;
} Layout;

Layout layout_begin(float width, float height);
// Adds an actor: the keys that go between its braces.
__attribute__((format(printf, 2, 3))) void layout_add(Layout *layout, const char *format, ...);
void layout_add_block(Layout *layout, Box box);
// Frees the layout.
Rig layout_open(Layout *layout);

// The seeded cases to run: the usual few, or as many as DROVER_LAYOUTS says. DROVER_LAYOUT names
// just one, and has its scene printed.
typedef struct Seeds {
    uint64_t first, end;
} Seeds;

Seeds layout_seeds(uint64_t usual);

// Runs until there have been so many arrivals, and returns the world's age in seconds. It fails if
// that passes `most_seconds`, or if one walker is ever pressed half way into another.
double run_until_arrivals(Rig *rig, uint32_t arrivals, double most_seconds);
// Fails if any body moves in that time.
void assert_still_for(Rig *rig, uint32_t seconds);
