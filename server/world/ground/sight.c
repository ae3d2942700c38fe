#include "world/ground/sight.h"

#include "geometry/orientation.h"

static bool is_neither_end(const void *context, Slot owner)
{
    const Spot *ends = context;
    return owner != ends[0].actor && owner != ends[1].actor;
}

static bool touches(Edge line, Edge edge)
{
    bool crosses = orientation(line.a, line.b, edge.a) * orientation(line.a, line.b, edge.b) <= 0 &&
                   orientation(edge.a, edge.b, line.a) * orientation(edge.a, edge.b, line.b) < 0;
    return crosses || edge_distance(line, edge.a) < edge.radius ||
           edge_distance(line, edge.b) < edge.radius || edge_distance(edge, line.a) < 0 ||
           edge_distance(edge, line.b) < 0;
}

bool sight_is_clear(const Ground *ground, Spot from, Spot to, Edges *scratch)
{
    const Box world = {.max = ground_size(ground)};
    if (!box_contains(world, from.position) || !box_contains(world, to.position) ||
        (ground_is_filled(ground, from.position, from.actor) &&
         ground_is_filled(ground, from.position, to.actor))) {
        return false;
    }
    const Spot ends[] = {from, to};
    const Edge line = {from.position, to.position, 0};
    const uint32_t pieces = 1 + (uint32_t)(vec2_distance(line.a, line.b) / SIGHT_PIECE_CM);
    for (uint32_t piece = 0; piece < pieces; piece++) {
        Vec2 start = vec2_lerp(line.a, line.b, (float)piece / (float)pieces);
        Vec2 end = vec2_lerp(line.a, line.b, (float)(piece + 1) / (float)pieces);
        Box box = box_grow(box_include((Box){start, start}, end), 1);
        Barriers near = ground_some_barriers(ground, box, NO_SLOT, is_neither_end, ends, scratch);
        for (uint32_t i = 0; i < near.edge_count; i++) {
            if (touches(line, near.edges[i])) {
                return false;
            }
        }
    }
    return true;
}
