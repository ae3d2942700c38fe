// Sorts the loose sheep that a bot sees into groups that can be driven as one.

#pragma once

#include "herding/herding_chart.h"

// Of more sheep than this, a bot heeds only nearer ones.
enum {
    HERDING_MOST_SHEEP = 256
};

#define HERDING_NO_GROUP UINT32_MAX

typedef struct SheepGroup {
    Vec2 centre, velocity;
    Vec2 footing; // the centre, or the sheep nearest to it if an edge is between them
    float radius;
    uint32_t size;
} SheepGroup;

typedef struct SheepGroups {
    uint32_t sheep_count, group_count;
    Motion sheep[HERDING_MOST_SHEEP];
    uint16_t group_of[HERDING_MOST_SHEEP];
    SheepGroup groups[HERDING_MOST_SHEEP];
} SheepGroups;

// With no pen in sight there are no groups.
void herding_find_groups(const HerdingSight *sight, const Chart *chart, SheepGroups *groups);

// The group with a sheep nearest to the spot, or HERDING_NO_GROUP if none is near.
uint32_t herding_group_at(const SheepGroups *groups, Vec2 spot);

// How far the group reaches from its centre along a unit vector.
float herding_group_extent(const SheepGroups *groups, uint32_t index, Vec2 direction);
