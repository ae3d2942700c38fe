// Finds a walker the nearest spot where it is in nobody's way.

#pragma once

#include "base/int_map.h"
#include "geometry/edge.h"
#include "world/state/core.h"

typedef enum RefugeKind {
    // Reached without meeting a holder of a turn head on, or passing one that stands.
    REFUGE_ASIDE,
    REFUGE_THROUGH_CROWD, // the same, but beyond those that stand if it must
    REFUGE_OUTSIDE,       // reached any way at all, and with room to pass it if any has
} RefugeKind;

typedef enum RefugeResult {
    REFUGE_FOUND,
    REFUGE_NONE,
    REFUGE_GAVE_UP,
} RefugeResult;

typedef struct Refuge {
    RefugeResult result;
    Vec2 spot;
    Slot last_passed; // of the walkers that stand on the way there, or NO_SLOT
} Refuge;

typedef struct RefugeNode {
    Vec2 at;
    float walked_cm;
    float beyond_cm; // since the last spot that was on a lane
    Slot last_passed;
} RefugeNode;

// The memory of searches. A zeroed one is ready.
typedef struct RefugeSearch {
    ARRAY(RefugeNode) open, crowded;
    IntMap seen;
    Edges edges;
    uint32_t nodes; // how many have been expanded; the caller's to reset
} RefugeSearch;

// The walkers' indexes of lanes must be those of this round.
Refuge refuge_find(World *world, Slot slot, RefugeKind kind);
// One outside, that is clear of the road as well.
Refuge refuge_find_off_road(World *world, Slot slot, Edge road);
void refuge_search_free(RefugeSearch *search);
