#include "world/walker/reach.h"

#include "world/actor/actor.h"
#include "world/ground/world_ground.h"
#include "world/trigger/steps.h"

// The share of a disc that a crowd fills at least. One that is hemmed in may have only the quarter
// of the disc that a corner leaves.
static const float FILLED_SHARE = 0.45f;
static const float HEMMED_IN_FILLED_SHARE = 0.18f;

float reach_crowd_cm(float radii_squared, bool is_hemmed_in)
{
    return sqrtf(radii_squared / (is_hemmed_in ? HEMMED_IN_FILLED_SHARE : FILLED_SHARE));
}

// How far along the line, from 0 to 1, it crosses the middle of the edge; or 1 if it does not.
static float crossing(Edge line, Edge edge)
{
    Vec2 along = vec2_subtract(line.b, line.a), side = vec2_subtract(edge.b, edge.a);
    float a = vec2_cross(along, vec2_subtract(edge.a, line.a));
    float b = vec2_cross(along, vec2_subtract(edge.b, line.a));
    float before = vec2_cross(side, vec2_subtract(line.a, edge.a));
    float after = vec2_cross(side, vec2_subtract(line.b, edge.a));
    return a * b <= 0 && before * after < 0 ? before / (before - after) : 1;
}

static float next_crossing(Edge line, const Barriers *barriers, float after)
{
    float next = 1;
    for (uint32_t i = 0; i < barriers->edge_count; i++) {
        float share = crossing(line, barriers->edges[i]);
        next = share > after ? float_min(next, share) : next;
    }
    return next;
}

// Two fences may close a gap with their round ends alone.
static bool cuts_an_end(Edge line, const Barriers *barriers)
{
    for (uint32_t i = 0; i < barriers->edge_count; i++) {
        Edge edge = barriers->edges[i];
        if (float_min(edge_distance(line, edge.a), edge_distance(line, edge.b)) < edge.radius) {
            return true;
        }
    }
    return false;
}

bool reach_is_walled_off(const World *world, Slot body, Vec2 from, Vec2 goal, Edges *scratch)
{
    const Ground *ground = world_ground(world);
    Barriers barriers =
        ground_barriers(ground, box_include((Box){from, from}, goal), body, scratch);
    Edge line = {from, goal, 0};
    float share = next_crossing(line, &barriers, 0);
    if (share == 1 && !cuts_an_end(line, &barriers)) {
        return false;
    }
    // It is, if there is open ground anywhere from the first edge on.
    bool is_open = ground_is_free(ground, goal, 0, body);
    while (share < 1 && !is_open) {
        float next = next_crossing(line, &barriers, share);
        is_open = ground_is_free(ground, vec2_lerp(from, goal, (share + next) / 2), 0, body);
        share = next;
    }
    return is_open;
}

bool reach_holds(const World *world, Slot body, Vec2 position, Reach reach, Edges *scratch)
{
    return vec2_distance(position, reach.goal) <= reach.radius &&
           !reach_is_walled_off(world, body, position, reach.goal, scratch);
}

bool reach_is_met(const World *world, Slot body, Reach reach, Edges *scratch)
{
    Vec2 position = actor_position(world, body);
    if (reach_holds(world, body, position, reach, scratch)) {
        return true;
    }
    Step own = step_of(world, body);
    Step point = reach.point == NO_SLOT ? (Step){.from = reach.goal, .to = reach.goal}
                                        : step_of(world, reach.point);
    Interval interval;
    if (!step_meets_circle(&own, &point, reach.radius, &interval)) {
        return false;
    }
    float share = (interval.enters + interval.leaves) / 2;
    return !reach_is_walled_off(world, body, vec2_lerp(own.from, own.to, share),
                                vec2_lerp(point.from, point.to, share), scratch);
}
