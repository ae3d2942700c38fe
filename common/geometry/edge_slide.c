// Slides a ball's step along the edges in its way.
//
// An edge is convex, so all of it lies behind one line: the tangent where it is nearest to the
// ball. A step that stays in front of that line cannot touch the edge, however long it is. So: try
// the step; of the edges that it hits, take the nearest one's line; find the step closest to the
// wanted one that respects all the lines so far; and try again. Only a step that was tried, as
// rounded, and hit nothing is ever taken. Failing that, the ball stays where it is.
//
// The work is in doubles, relative to the ball, so that rounding the result is the only error.

#include <float.h>

#include "geometry/edge.h"

enum {
    MOST_LIMITS = 8
};

static const float LEAST_SLACK_CM = 0.01f;

typedef struct Offset {
    double x, y;
} Offset;

// A step may go `gap` against the normal, and no more.
typedef struct Limit {
    Offset normal;
    double gap;
} Limit;

typedef struct Slide {
    const Barriers *barriers;
    Vec2 start;
    float radius;
    Box room; // where the world's wall lets the centre be
    double slack;
} Slide;

static Offset offset_between(Vec2 from, Vec2 to)
{
    return (Offset){(double)to.x - from.x, (double)to.y - from.y};
}

static Offset minus(Offset a, Offset b)
{
    return (Offset){a.x - b.x, a.y - b.y};
}

static double dot(Offset a, Offset b)
{
    return a.x * b.x + a.y * b.y;
}

static double cross(Offset a, Offset b)
{
    return a.x * b.y - a.y * b.x;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

// From the nearest point of the segment ab to the point.
static Offset from_segment(Offset a, Offset b, Offset point)
{
    Offset along = minus(b, a);
    Offset from_a = minus(point, a);
    double progress = dot(from_a, along);
    if (progress <= 0) {
        return from_a;
    }
    double share = lesser(progress / dot(along, along), 1);
    return (Offset){from_a.x - along.x * share, from_a.y - along.y * share};
}

static bool is_within(Offset a, Offset b, Offset point, double distance)
{
    Offset offset = from_segment(a, b, point);
    return dot(offset, offset) < distance * distance;
}

// Whether a step from the origin comes nearer than `distance` to ab, given that its start does not.
static bool step_hits(Offset step, Offset a, Offset b, double distance)
{
    const Offset origin = {0};
    Offset along = minus(b, a);
    bool crosses =
        cross(step, a) * cross(step, b) < 0 && cross(along, a) * cross(along, minus(a, step)) < 0;
    return crosses || is_within(a, b, step, distance) || is_within(origin, step, a, distance) ||
           is_within(origin, step, b, distance);
}

// A tie goes by the normal, so that the order of the edges does not decide it.
static void keep_nearest(Limit *nearest, Limit limit)
{
    bool wins_tie = limit.normal.x != nearest->normal.x ? limit.normal.x < nearest->normal.x
                                                        : limit.normal.y < nearest->normal.y;
    if (limit.gap < nearest->gap || (limit.gap == nearest->gap && wins_tie)) {
        *nearest = limit;
    }
}

static void try_edge(const Slide *slide, Edge edge, Offset step, Limit *nearest)
{
    Offset a = offset_between(slide->start, edge.a);
    Offset b = offset_between(slide->start, edge.b);
    Offset away = from_segment(a, b, (Offset){0});
    double distance = sqrt(dot(away, away));
    double touching = greater((double)slide->radius + edge.radius, 2 * slide->slack);
    if (distance > 0 && step_hits(step, a, b, lesser(touching - slide->slack, distance))) {
        // A ball that has sunk in is eased out, or rounding would go on pushing it deeper.
        double gap = greater(distance - touching, -slide->slack);
        keep_nearest(nearest, (Limit){{away.x / distance, away.y / distance}, gap});
    }
}

static void try_wall(const Slide *slide, Vec2 end, Limit *nearest)
{
    Offset to_min = offset_between(slide->start, slide->room.min);
    Offset to_max = offset_between(slide->start, slide->room.max);
    if (end.x < slide->room.min.x) {
        keep_nearest(nearest, (Limit){{1, 0}, -to_min.x});
    } else if (end.x > slide->room.max.x) {
        keep_nearest(nearest, (Limit){{-1, 0}, to_max.x});
    }
    if (end.y < slide->room.min.y) {
        keep_nearest(nearest, (Limit){{0, 1}, -to_min.y});
    } else if (end.y > slide->room.max.y) {
        keep_nearest(nearest, (Limit){{0, -1}, to_max.y});
    }
}

// Finds the nearest thing that the step to `end` hits. False if it is clear.
static bool find_limit(const Slide *slide, Vec2 end, Limit *nearest)
{
    *nearest = (Limit){.gap = DBL_MAX};
    try_wall(slide, end, nearest);
    Offset step = offset_between(slide->start, end);
    Box swept = box_grow(box_include((Box){slide->start, slide->start}, end), slide->radius + 1);
    for (uint32_t i = 0; i < slide->barriers->edge_count; i++) {
        Edge edge = slide->barriers->edges[i];
        if (box_overlaps(swept, edge_bounds(edge))) {
            try_edge(slide, edge, step, nearest);
        }
    }
    return nearest->gap < DBL_MAX;
}

// The step nearest to the wanted one that runs along the last limit and respects the others.
static Offset best_step(Offset wanted, const Limit *limits, int last)
{
    Offset normal = limits[last].normal;
    Offset base = {-normal.x * limits[last].gap, -normal.y * limits[last].gap};
    Offset tangent = {-normal.y, normal.x};
    double along = dot(wanted, tangent);
    for (int i = 0; i < last; i++) {
        double rate = dot(tangent, limits[i].normal);
        double shortfall = -limits[i].gap - dot(base, limits[i].normal);
        if (rate > 1e-9) {
            along = greater(along, shortfall / rate);
        } else if (rate < -1e-9) {
            along = lesser(along, shortfall / rate);
        }
    }
    return (Offset){base.x + tangent.x * along, base.y + tangent.y * along};
}

static Motion slide_along(const Slide *slide, Offset wanted, Limit first)
{
    Limit limits[MOST_LIMITS + 1] = {first};
    // Being eased out from between two nearly parallel edges could fling a ball any distance.
    double longest = sqrt(dot(wanted, wanted)) + 2 * slide->slack;
    for (int last = 0; last < MOST_LIMITS; last++) {
        Offset step = best_step(wanted, limits, last);
        if (dot(step, step) > longest * longest) {
            break;
        }
        Vec2 end = {(float)(slide->start.x + step.x), (float)(slide->start.y + step.y)};
        if (!find_limit(slide, end, &limits[last + 1])) {
            return (Motion){end, vec2_scale(vec2_subtract(end, slide->start), TICKS_PER_SECOND)};
        }
    }
    return (Motion){.position = slide->start};
}

float edge_slack(Vec2 world_size)
{
    return LEAST_SLACK_CM + float_max(world_size.x, world_size.y) * FLT_EPSILON;
}

Motion edge_slide(Motion motion, float radius, const Barriers *barriers)
{
    Vec2 size = barriers->world_size;
    Vec2 inset = {float_min(radius, size.x / 2), float_min(radius, size.y / 2)};
    Box room = {inset, vec2_subtract(size, inset)};
    Slide slide = {
        .barriers = barriers,
        .start = box_clamp(room, motion.position),
        .radius = radius,
        .room = room,
        .slack = edge_slack(size),
    };
    Vec2 end = vec2_add_scaled(slide.start, motion.velocity, TICK_SECONDS);
    Limit first;
    if (!find_limit(&slide, end, &first)) {
        return (Motion){end, motion.velocity};
    }
    return slide_along(&slide, offset_between(slide.start, end), first);
}
