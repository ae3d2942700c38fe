// The ways over a chart: for sheep into the pen, and for the bot to wherever it should stand.

#pragma once

#include "herding/herding_chart.h"

typedef struct HerdingWay {
    Vec2 next;    // the spot to head for now
    float length; // of the whole way, with tight places counted as longer
    bool exists;  // if not, the other two are of the straight line
} HerdingWay;

// For a group of sheep. It prefers wide ways, and takes narrow ones where they save enough.
HerdingWay herding_way_for_sheep(Chart *chart, const HerdingPen *pen, Vec2 from);

HerdingWay herding_way_for_herder(Chart *chart, Vec2 from, Vec2 goal);

// As for sheep, but to any spot. It suits a vehicle.
HerdingWay herding_way_wide(Chart *chart, Vec2 from, Vec2 goal);
