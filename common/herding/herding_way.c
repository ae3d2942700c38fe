// A pen is one rectangle, so a way round it passes at most two corners, and needs no search. Where
// a wall is in the way, the way is to the wall's next corner instead, and round the pen to that.
//
// The work is in the pen's own frame: its centre is the origin, and its gate faces along +x.

#include "herding/herding_way.h"

static const float SHEEP_CORNER_CLEARANCE_CM = 1000;
static const float SHEEP_SIDE_CLEARANCE_CM = 500;
static const float GATE_APPROACH_CM = 1200;
static const float HERDER_CORNER_CLEARANCE_CM = 250;
static const float HERDER_SIDE_CLEARANCE_CM = 100;

static bool has_fence(const HerdingPen *pen)
{
    return !vec2_equal(pen->gate, (Vec2){0});
}

// Out through the gate, in the world.
static Vec2 way_out(const HerdingPen *pen)
{
    return vec2_rotate(pen->gate, pen->floor.facing);
}

static Vec2 into_frame(const HerdingPen *pen, Vec2 point)
{
    return vec2_unrotate(vec2_subtract(point, pen->floor.centre), way_out(pen));
}

static HerdingWay out_of_frame(const HerdingPen *pen, HerdingWay way)
{
    return (HerdingWay){vec2_add(pen->floor.centre, vec2_rotate(way.next, way_out(pen))),
                        way.length};
}

static Vec2 half_size_in_frame(const HerdingPen *pen)
{
    Vec2 half = pen->floor.half_size;
    return pen->gate.x != 0 ? half : (Vec2){half.y, half.x};
}

static Vec2 grown(Vec2 half_size, float margin)
{
    return (Vec2){half_size.x + margin, half_size.y + margin};
}

// How far the point is outside the rectangle, along the axis where that is most.
static float outside_by(Vec2 half_size, Vec2 point)
{
    return float_max(fabsf(point.x) - half_size.x, fabsf(point.y) - half_size.y);
}

// Whether a line passes the rectangle by a margin, or by about as much as its ends do.
static bool passes(Vec2 half_size, float margin, Vec2 a, Vec2 b)
{
    float ends = float_min(outside_by(half_size, a), outside_by(half_size, b));
    Vec2 half = grown(half_size, float_min(margin, ends - 1));
    Vec2 along = vec2_subtract(b, a);
    return !box_overlaps(box_include((Box){a, a}, b), box_around((Vec2){0}, half)) ||
           fabsf(vec2_cross(along, a)) > half.x * fabsf(along.y) + half.y * fabsf(along.x);
}

static HerdingWay way_round(const HerdingSight *sight, Vec2 from, Vec2 to, float side_margin,
                            float corner_margin)
{
    const HerdingPen *pen = sight->pen;
    Vec2 half = half_size_in_frame(pen);
    HerdingWay best = {to, vec2_distance(from, to)};
    if (passes(half, side_margin, from, to)) {
        return best;
    }
    Vec2 far = grown(half, corner_margin);
    const Vec2 corners[4] = {far, {-far.x, far.y}, {-far.x, -far.y}, {far.x, -far.y}};
    bool usable[4];
    for (int i = 0; i < 4; i++) {
        Vec2 spot = out_of_frame(pen, (HerdingWay){.next = corners[i]}).next;
        usable[i] = box_contains((Box){.max = sight->world_size}, spot);
    }
    float shortest = INFINITY;
    for (int first = 0; first < 4; first++) {
        if (!usable[first] || !passes(half, side_margin, from, corners[first])) {
            continue;
        }
        for (int turn = -1; turn <= 1; turn++) {
            int last = (first + turn + 4) % 4;
            float length = vec2_distance(from, corners[first]) +
                           vec2_distance(corners[first], corners[last]) +
                           vec2_distance(corners[last], to);
            if (length < shortest && usable[last] && passes(half, side_margin, corners[last], to)) {
                shortest = length;
                best = (HerdingWay){corners[first], length};
            }
        }
    }
    return best;
}

static HerdingWay way_into_pen(const HerdingSight *sight, Vec2 from)
{
    const HerdingPen *pen = sight->pen;
    if (!has_fence(pen)) {
        return (HerdingWay){pen->floor.centre, vec2_distance(from, pen->floor.centre)};
    }
    Vec2 half = half_size_in_frame(pen);
    Vec2 at = into_frame(pen, from);
    float in_front = at.x - half.x;
    if (in_front > -half.x && fabsf(at.y) < pen->gate_width / 2 + float_max(in_front, 0) / 2) {
        Vec2 inside = {float_min(at.x, half.x) - pen->gate_width / 4, 0};
        return out_of_frame(pen, (HerdingWay){inside, vec2_distance(at, inside)});
    }
    Vec2 approach = {half.x + GATE_APPROACH_CM, 0};
    HerdingWay way =
        way_round(sight, at, approach, SHEEP_SIDE_CLEARANCE_CM, SHEEP_CORNER_CLEARANCE_CM);
    way.length += GATE_APPROACH_CM;
    return out_of_frame(pen, way);
}

static HerdingWay way_past_pen(const HerdingSight *sight, Vec2 goal)
{
    const HerdingPen *pen = sight->pen;
    if (!has_fence(pen)) {
        return (HerdingWay){goal, vec2_distance(sight->self.position, goal)};
    }
    Vec2 half = half_size_in_frame(pen);
    Vec2 at = into_frame(pen, sight->self.position);
    Vec2 to = into_frame(pen, goal);
    if (outside_by(half, at) < 0) {
        bool faces_gate = fabsf(at.y) < pen->gate_width / 4;
        Vec2 exit = {faces_gate ? half.x + GATE_APPROACH_CM : half.x / 2, 0};
        return out_of_frame(pen, (HerdingWay){exit, vec2_distance(at, exit) + GATE_APPROACH_CM});
    }
    Vec2 kept_out = grown(half, HERDER_SIDE_CLEARANCE_CM);
    if (outside_by(kept_out, to) < 0) {
        if (kept_out.x - fabsf(to.x) < kept_out.y - fabsf(to.y)) {
            to.x = copysignf(kept_out.x, to.x);
        } else {
            to.y = copysignf(kept_out.y, to.y);
        }
    }
    return out_of_frame(
        pen, way_round(sight, at, to, HERDER_SIDE_CLEARANCE_CM, HERDER_CORNER_CLEARANCE_CM));
}

ChartWays herding_ways_to_pen(const HerdingSight *sight, const Chart *chart)
{
    const HerdingPen *pen = sight->pen;
    float out_cm = half_size_in_frame(pen).x + GATE_APPROACH_CM;
    Vec2 approach = vec2_add_scaled(pen->floor.centre, way_out(pen), out_cm);
    return (ChartWays){.chart = chart,
                       .goal = chart_stop_short(chart, pen->floor.centre, approach)};
}

HerdingWay herding_way_for_sheep(const HerdingSight *sight, ChartWays *to_pen, Vec2 from)
{
    const HerdingPen *pen = sight->pen;
    HerdingWay way = chart_way(to_pen, from);
    if (vec2_equal(way.next, to_pen->goal)) {
        return way_into_pen(sight, from);
    }
    if (has_fence(pen)) {
        HerdingWay leg = way_round(sight, into_frame(pen, from), into_frame(pen, way.next),
                                   SHEEP_SIDE_CLEARANCE_CM, SHEEP_CORNER_CLEARANCE_CM);
        way.next = out_of_frame(pen, leg).next;
        way.length += GATE_APPROACH_CM;
    }
    return way;
}

HerdingWay herding_way_for_herder(const HerdingSight *sight, const Chart *chart, Vec2 goal)
{
    HerdingWay way = chart_way(&(ChartWays){.chart = chart, .goal = goal}, sight->self.position);
    HerdingWay leg = way_past_pen(sight, way.next);
    leg.length += way.length - vec2_distance(sight->self.position, way.next);
    return leg;
}
