// What a bot makes of the map's walls near it: their corners, and the ways from one to another.

#pragma once

#include "herding/herding.h"

// Of more walls than this, a bot heeds only nearer ones.
enum {
    CHART_MOST_EDGES = 128,
    CHART_MOST_CORNERS = 64,
};

typedef struct HerdingWay {
    Vec2 next;    // the spot to head for now
    float length; // of the whole way
} HerdingWay;

typedef struct Chart {
    uint32_t edge_count, corner_count;
    Edge edges[CHART_MOST_EDGES];
    Vec2 corners[CHART_MOST_CORNERS]; // spots a little way off the walls' corners
} Chart;

// The ways to one goal. It borrows the chart.
typedef struct ChartWays {
    const Chart *chart;
    Vec2 goal;
    bool is_measured;
    float lengths[CHART_MOST_CORNERS]; // from each corner
} ChartWays;

void chart_draw(Chart *chart, const HerdingSight *sight);

// The last spot on the straight line that is short of every wall.
Vec2 chart_stop_short(const Chart *chart, Vec2 from, Vec2 to);

// The shortest way by the corners. If the chart shows none, it is the straight line.
HerdingWay chart_way(ChartWays *ways, Vec2 from);
