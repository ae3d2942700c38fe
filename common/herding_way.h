// Ways round and into the pen that a bot sees. The sight must have a pen.

#pragma once

#include "common/herding.h"

typedef struct HerdingWay {
    Vec2 next;    // the spot to head for now
    float length; // of the whole way
} HerdingWay;

// For a group of sheep, from its centre into the pen.
HerdingWay herding_way_for_sheep(const HerdingSight *sight, Vec2 from);

// For the bot, from where it is to the goal, or to the nearest spot outside the fence.
HerdingWay herding_way_for_herder(const HerdingSight *sight, Vec2 goal);
