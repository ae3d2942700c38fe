// What a bot makes of the walls and obstacles near it: their corners, and the ways between those.

#pragma once

#include "herding/herding.h"

enum {
    CHART_MOST_EDGES = 256,
    CHART_MOST_CLUTTERED_EDGES = 128, // the nearer ones that a bot heeds, if it sees more than that
    CHART_MOST_CORNERS = 256,
};

typedef struct Chart {
    Vec2 world_size;
    uint32_t edge_count;
    Edge edges[CHART_MOST_EDGES];
    Box bounds[CHART_MOST_EDGES]; // of each edge

    // The rest follows from the above, and is worked out when it is first needed.
    bool has_corners, has_costs;
    uint32_t corner_count;
    Vec2 corners[CHART_MOST_CORNERS]; // spots a little way off the edges' corners, for a flock
    Vec2 tight_corners[CHART_MOST_CORNERS]; // the same but closer in, for a herder
    Vec2 goal;
    float costs[CHART_MOST_CORNERS]; // for a flock, from each corner to the goal
} Chart;

// It belongs to the cache, and holds until the next call.
Chart *chart_draw(ChartCache *cache, const HerdingSight *sight);

// Whether an edge lies across the straight line.
bool chart_separates(const Chart *chart, Vec2 from, Vec2 to);

// The last spot on the straight line that is short of every edge.
Vec2 chart_stop_short(const Chart *chart, Vec2 from, Vec2 to);

// Fills in the corners, unless it has them.
void chart_mark_corners(Chart *chart);
