// Two sheep are in one group if a chain of short links joins them, and no link crosses an edge.

#include "herding/herding_groups.h"

static const float LINK_CM = 600;

static uint32_t count_within(const HerdingSight *sight, float reach_squared)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sight->sheep_count; i++) {
        count +=
            vec2_distance_squared(sight->self.position, sight->sheep[i].position) <= reach_squared;
    }
    return count;
}

// The square of a distance within which there are about as many sheep as a bot can heed.
static float heeded_reach_squared(const HerdingSight *sight)
{
    float reach_squared = vec2_dot(sight->world_size, sight->world_size);
    if (sight->sheep_count <= HERDING_MOST_SHEEP) {
        return reach_squared;
    }
    // The first loop takes large steps, since most of a large world is out of sight.
    while (reach_squared > 1 && count_within(sight, reach_squared / 16) > HERDING_MOST_SHEEP) {
        reach_squared /= 16;
    }
    while (reach_squared > 1 && count_within(sight, reach_squared / 2) > HERDING_MOST_SHEEP / 2) {
        reach_squared /= 2;
    }
    return reach_squared;
}

static void take_loose_sheep(const HerdingSight *sight, SheepGroups *groups)
{
    float reach_squared = heeded_reach_squared(sight);
    for (uint32_t i = 0; i < sight->sheep_count && groups->sheep_count < HERDING_MOST_SHEEP; i++) {
        Vec2 position = sight->sheep[i].position;
        if (vec2_distance_squared(sight->self.position, position) <= reach_squared &&
            !oriented_box_contains(sight->pen->floor, position)) {
            groups->sheep[groups->sheep_count++] = sight->sheep[i];
        }
    }
}

// Gathers all that are linked to the sheep at `first` just after it, and returns where they end.
static uint32_t gather_linked(SheepGroups *groups, const Chart *chart, uint32_t first)
{
    Motion *sheep = groups->sheep;
    uint32_t end = first + 1;
    for (uint32_t i = first; i < end; i++) {
        Vec2 from = sheep[i].position;
        for (uint32_t j = end; j < groups->sheep_count; j++) {
            if (vec2_distance_squared(from, sheep[j].position) < LINK_CM * LINK_CM &&
                !chart_separates(chart, from, sheep[j].position)) {
                Motion linked = sheep[j];
                sheep[j] = sheep[end];
                sheep[end++] = linked;
            }
        }
    }
    return end;
}

static SheepGroup describe_group(const Chart *chart, const Motion *sheep, uint32_t count)
{
    SheepGroup group = {.size = count};
    Vec2 offsets = {0};
    for (uint32_t i = 0; i < count; i++) {
        offsets = vec2_add(offsets, vec2_subtract(sheep[i].position, sheep[0].position));
        group.velocity = vec2_add(group.velocity, sheep[i].velocity);
    }
    group.centre = vec2_add_scaled(sheep[0].position, offsets, 1 / (float)count);
    group.velocity = vec2_scale(group.velocity, 1 / (float)count);
    float nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        float distance = vec2_distance(group.centre, sheep[i].position);
        group.radius = float_max(group.radius, distance);
        if (distance < nearest) {
            nearest = distance;
            group.footing = sheep[i].position;
        }
    }
    if (!chart_separates(chart, group.footing, group.centre)) {
        group.footing = group.centre;
    }
    return group;
}

void herding_find_groups(const HerdingSight *sight, const Chart *chart, SheepGroups *groups)
{
    groups->sheep_count = groups->group_count = 0;
    if (sight->pen) {
        take_loose_sheep(sight, groups);
    }
    for (uint32_t first = 0; first < groups->sheep_count;) {
        uint32_t end = gather_linked(groups, chart, first);
        groups->groups[groups->group_count] =
            describe_group(chart, &groups->sheep[first], end - first);
        for (; first < end; first++) {
            groups->group_of[first] = (uint16_t)groups->group_count;
        }
        groups->group_count++;
    }
}

uint32_t herding_group_at(const SheepGroups *groups, Vec2 spot)
{
    uint32_t found = HERDING_NO_GROUP;
    float nearest_squared = 4 * LINK_CM * LINK_CM;
    for (uint32_t i = 0; i < groups->sheep_count; i++) {
        float distance_squared = vec2_distance_squared(spot, groups->sheep[i].position);
        if (distance_squared < nearest_squared) {
            nearest_squared = distance_squared;
            found = groups->group_of[i];
        }
    }
    return found;
}

float herding_group_extent(const SheepGroups *groups, uint32_t index, Vec2 direction)
{
    float extent = 0;
    for (uint32_t i = 0; i < groups->sheep_count; i++) {
        if (groups->group_of[i] == index) {
            Vec2 offset = vec2_subtract(groups->sheep[i].position, groups->groups[index].centre);
            extent = float_max(extent, vec2_dot(offset, direction));
        }
    }
    return extent;
}
