// Ways round and into the pen that a bot sees. The sight must have a pen.

#pragma once

#include "herding/herding_chart.h"

// The ways round walls to the pen, or to the spot in front of its gate.
ChartWays herding_ways_to_pen(const HerdingSight *sight, const Chart *chart);

// For a group of sheep, from its centre into the pen.
HerdingWay herding_way_for_sheep(const HerdingSight *sight, ChartWays *to_pen, Vec2 from);

// For the bot, from where it is to the goal, or to the nearest spot outside the fence.
HerdingWay herding_way_for_herder(const HerdingSight *sight, const Chart *chart, Vec2 goal);
