// Outlines as edges, distances to edges, and steering round the edges ahead.

#include "geometry/edge.h"

#include "geometry/trig.h"

static const float FORESIGHT_TURN_PER_S = 10;
static const float FORESIGHT_BRAKE_PER_S = 2;
// An edge that is further off than this is never urgent. A body that turned hard from every edge in
// a long foresight would zigzag from tick to tick, and gain speed as it did.
static const float FORESIGHT_URGENT_S = 1.5f;
// The sine of the angle, 30 degrees, up to which a course only grazes an edge.
static const float GRAZING_SINE = 0.5f;

static uint32_t outline_edge_count(const Outline *outline)
{
    bool is_open = outline->thickness > 0 && outline->count > 1;
    return is_open ? outline->count - 1 : outline->count;
}

static Vec2 outline_direction(const Outline *outline, float heading)
{
    return outline->aligned ? trig_direction(heading) : (Vec2){1, 0};
}

static Edge outline_edge(const Outline *outline, Vec2 position, Vec2 direction, uint32_t index)
{
    uint32_t next = index + 1 < outline->count ? index + 1 : 0;
    return (Edge){vec2_add(position, vec2_rotate(outline->points[index], direction)),
                  vec2_add(position, vec2_rotate(outline->points[next], direction)),
                  outline->thickness / 2};
}

void outline_append_edges(const Outline *outline, Vec2 position, float heading, Edges *edges)
{
    Vec2 direction = outline_direction(outline, heading);
    for (uint32_t i = 0; i < outline_edge_count(outline); i++) {
        ARRAY_PUSH(edges, outline_edge(outline, position, direction, i));
    }
}

float outline_bounding_radius(const Outline *outline)
{
    float farthest_squared = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        Vec2 point = outline->points[i];
        farthest_squared = float_max(farthest_squared, vec2_dot(point, point));
    }
    return sqrtf(farthest_squared) + outline->thickness / 2;
}

bool outline_contains(const Outline *outline, Vec2 position, float heading, Vec2 point)
{
    Vec2 direction = outline_direction(outline, heading);
    bool inside = false;
    for (uint32_t i = 0; i < outline_edge_count(outline); i++) {
        Edge edge = outline_edge(outline, position, direction, i);
        if (outline->thickness > 0) {
            inside |= edge_distance(edge, point) < 0;
        } else {
            inside ^= edge_crosses_ray(edge, point);
        }
    }
    return inside;
}

Box edge_bounds(Edge edge)
{
    return box_grow(box_include((Box){edge.a, edge.a}, edge.b), edge.radius);
}

// From the edge's middle line to the point. Working from one end of the edge keeps the precision
// that coordinates far from the origin would lose.
static Vec2 offset_from_edge(Edge edge, Vec2 point)
{
    Vec2 along = vec2_subtract(edge.b, edge.a);
    Vec2 from_a = vec2_subtract(point, edge.a);
    float progress = vec2_dot(from_a, along);
    float length_squared = vec2_dot(along, along);
    if (progress <= 0) {
        return from_a;
    }
    if (progress >= length_squared) {
        return vec2_subtract(point, edge.b);
    }
    return vec2_scale(vec2_perp(along), vec2_cross(along, from_a) / length_squared);
}

Vec2 edge_nearest_point(Edge edge, Vec2 point)
{
    return vec2_subtract(point, offset_from_edge(edge, point));
}

float edge_distance(Edge edge, Vec2 point)
{
    return vec2_length(offset_from_edge(edge, point)) - edge.radius;
}

static bool straddles(Edge edge, Edge line)
{
    Vec2 along = vec2_subtract(line.b, line.a);
    float a = vec2_cross(along, vec2_subtract(edge.a, line.a));
    float b = vec2_cross(along, vec2_subtract(edge.b, line.a));
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

float edge_gap(Edge a, Edge b)
{
    if (straddles(a, b) && straddles(b, a)) {
        return -a.radius - b.radius;
    }
    return float_min(float_min(edge_distance(a, b.a), edge_distance(a, b.b)) - b.radius,
                     float_min(edge_distance(b, a.a), edge_distance(b, a.b)) - a.radius);
}

bool edge_crosses_ray(Edge edge, Vec2 point)
{
    if ((edge.a.y > point.y) == (edge.b.y > point.y)) {
        return false;
    }
    float side = vec2_cross(vec2_subtract(edge.b, edge.a), vec2_subtract(point, edge.a));
    return edge.b.y > edge.a.y ? side > 0 : side < 0;
}

float edge_clearance(Vec2 position, float radius, const Barriers *barriers)
{
    Vec2 far = vec2_subtract(barriers->world_size, position);
    float nearest = float_min(float_min(position.x, position.y), float_min(far.x, far.y));
    for (uint32_t i = 0; i < barriers->edge_count; i++) {
        nearest = float_min(nearest, edge_distance(barriers->edges[i], position));
    }
    return nearest - radius;
}

typedef struct Hit {
    float time_s;
    Vec2 normal;
} Hit;

// A tie goes by the normal, so that the order of the edges does not decide it.
static void keep_first(Hit *first, float time_s, Vec2 normal)
{
    bool wins_tie =
        normal.x != first->normal.x ? normal.x < first->normal.x : normal.y < first->normal.y;
    if (time_s < first->time_s || (time_s == first->time_s && wins_tie)) {
        *first = (Hit){time_s, normal};
    }
}

static void meet_wall(Hit *first, Vec2 velocity, Vec2 normal, float gap)
{
    float closing = -vec2_dot(velocity, normal);
    if (closing > 0) {
        keep_first(first, float_max(gap, 0) / closing, normal);
    }
}

static void meet_corner(Hit *first, Motion motion, Vec2 corner, float reach)
{
    Vec2 offset = vec2_subtract(motion.position, corner);
    float speed_squared = vec2_dot(motion.velocity, motion.velocity);
    float closing = -vec2_dot(offset, motion.velocity);
    float miss = vec2_cross(offset, motion.velocity);
    float depth = speed_squared * reach * reach - miss * miss;
    if (closing > 0 && depth > 0) {
        float time_s = float_max((closing - sqrtf(depth)) / speed_squared, 0);
        Vec2 there = vec2_add_scaled(offset, motion.velocity, time_s);
        keep_first(first, time_s, vec2_direction_or(there, (Vec2){0}));
    }
}

static void meet_edge(Hit *first, Motion motion, Edge edge, float reach)
{
    Vec2 offset = offset_from_edge(edge, motion.position);
    if (vec2_dot(offset, motion.velocity) >= 0) {
        return; // an edge is convex, so a ball that is not closing on it now never will be
    }
    if (vec2_dot(offset, offset) <= reach * reach) {
        keep_first(first, 0, vec2_direction_or(offset, (Vec2){0}));
        return;
    }
    Vec2 along = vec2_subtract(edge.b, edge.a);
    Vec2 from_a = vec2_subtract(motion.position, edge.a);
    Vec2 normal = vec2_direction_or(vec2_perp(along), (Vec2){0});
    normal = vec2_dot(normal, from_a) < 0 ? vec2_scale(normal, -1) : normal;
    float gap = vec2_dot(normal, from_a) - reach;
    float closing = -vec2_dot(normal, motion.velocity);
    if (gap >= 0 && closing > 0) {
        float time_s = gap / closing;
        float progress = vec2_dot(vec2_add_scaled(from_a, motion.velocity, time_s), along);
        if (progress >= 0 && progress <= vec2_dot(along, along)) {
            keep_first(first, time_s, normal);
            return;
        }
    }
    meet_corner(first, motion, edge.a, reach);
    meet_corner(first, motion, edge.b, reach);
}

static Hit find_first_hit(Motion motion, float radius, float foresight_s, const Barriers *barriers)
{
    Vec2 velocity = motion.velocity;
    float reach = radius + EDGE_FORESIGHT_MARGIN_CM;
    Vec2 far = vec2_subtract(barriers->world_size, motion.position);
    Hit first = {.time_s = foresight_s};
    meet_wall(&first, velocity, (Vec2){1, 0}, motion.position.x - reach);
    meet_wall(&first, velocity, (Vec2){0, 1}, motion.position.y - reach);
    meet_wall(&first, velocity, (Vec2){-1, 0}, far.x - reach);
    meet_wall(&first, velocity, (Vec2){0, -1}, far.y - reach);

    Box bounds = edge_foresight_bounds(motion, radius, foresight_s);
    for (uint32_t i = 0; i < barriers->edge_count; i++) {
        Edge edge = barriers->edges[i];
        if (box_overlaps(bounds, edge_bounds(edge))) {
            meet_edge(&first, motion, edge, reach + edge.radius);
        }
    }
    return first;
}

// Each side of a corner turns a ball toward the other, so a turn that has begun is carried through.
// In a passage it is the turns that overshoot, so one stops where the course runs along the edge.
static float steady_rate(Vec2 velocity, Vec2 normal, float rate, float urgency, EdgeTurn *turn)
{
    float sine = -vec2_dot(vec2_direction_or(velocity, (Vec2){0}), normal);
    if (*turn == EDGE_TURN_NONE || sine < GRAZING_SINE) {
        *turn = rate < 0 ? EDGE_TURN_NEGATIVE : EDGE_TURN_POSITIVE;
    }
    return (float)*turn * float_min(fabsf(rate), sine * TICKS_PER_SECOND / urgency);
}

Vec2 edge_foresight(Motion motion, float radius, float foresight_s, const Barriers *barriers,
                    EdgeTurn *turn)
{
    Hit first = find_first_hit(motion, radius, foresight_s, barriers);
    if (!(first.time_s < foresight_s)) {
        if (turn) {
            *turn = EDGE_TURN_NONE;
        }
        return (Vec2){0};
    }

    Vec2 velocity = motion.velocity, side = vec2_perp(velocity);
    float rate = vec2_dot(side, first.normal) < 0 ? -FORESIGHT_TURN_PER_S : FORESIGHT_TURN_PER_S;
    float brake = -FORESIGHT_BRAKE_PER_S * vec2_dot(velocity, first.normal);
    float urgent_s = float_min(foresight_s, FORESIGHT_URGENT_S);
    float urgency = float_max(1 - first.time_s / urgent_s,
                              (1 - first.time_s / foresight_s) * (urgent_s / foresight_s));
    rate = turn ? steady_rate(velocity, first.normal, rate, urgency, turn) : rate;
    return vec2_scale(vec2_add_scaled(vec2_scale(side, rate), first.normal, brake), urgency);
}
