// Searches of the visibility graph over a chart's corners. A straight leg costs its length, and
// more the closer it passes a corner, so a flock keeps to open ground and to the middle of a
// bridge.
//
// All flocks go to one place, so Dijkstra's search from there is kept with the chart. Each herder
// has a goal of its own, usually a near one, and runs A*.

#include "herding/herding_way.h"

static const float GATE_APPROACH_CM = 1200;
static const float LEAST_CLEARANCE_CM = 45;
static const float ON_CORNER_CM = 20;
static const float LEG_END_CM = 120;
static const float HEAD_ON_CM = 20;

typedef struct Traveller {
    float wanted_clearance_cm;
    float squeeze_cost; // times the square of the clearance that is lacking
    float reached_cm;   // a corner this near is headed for only if going on would cost as much more
} Traveller;

static const Traveller FLOCK = {300, 0.04f, 600};
static const Traveller HERDER = {120, 0.04f, 100};

// How far the corner is to the side of a leg, if it is between the ends. Near an end it blocks
// the leg only if met head on, so that a leg may start or end by a wall.
static float clearance_of(Vec2 corner, float radius, float length)
{
    if (corner.x <= 0 || corner.x >= length) {
        return INFINITY;
    }
    float clearance = fabsf(corner.y) - radius;
    bool is_at_end = corner.x < LEG_END_CM || corner.x > length - LEG_END_CM;
    return is_at_end && clearance > HEAD_ON_CM ? float_max(clearance, LEAST_CLEARANCE_CM)
                                               : clearance;
}

// The same for both ends of an edge, and 0 if it crosses. The leg runs along x from the origin.
static float edge_room(const Edge *edge, Vec2 from, Vec2 direction, float length)
{
    Vec2 a = vec2_unrotate(vec2_subtract(edge->a, from), direction);
    Vec2 b = vec2_unrotate(vec2_subtract(edge->b, from), direction);
    if (a.y * b.y <= 0 && a.y != b.y) {
        float x = vec2_cross(a, b) / (b.y - a.y);
        if (x >= 0 && x <= length) {
            return 0;
        }
    }
    return float_min(clearance_of(a, edge->radius, length), clearance_of(b, edge->radius, length));
}

// Infinity if the leg is blocked, or costs more than `most`. The edge that says so is left in
// `suspect`, and is tried first the next time.
static float leg_cost(const Chart *chart, const Traveller *who, Vec2 from, Vec2 to, float most,
                      uint32_t *suspect)
{
    float length = vec2_distance(from, to), room = who->wanted_clearance_cm;
    if (length >= most) {
        return INFINITY;
    }
    float least_room =
        float_max(LEAST_CLEARANCE_CM, room - sqrtf((most - length) / who->squeeze_cost));
    Vec2 direction = vec2_scale(vec2_subtract(to, from), 1 / float_max(length, 1e-3f));
    Box near = box_grow(box_include((Box){from, from}, to), room);
    for (uint32_t left = chart->edge_count, i = *suspect; left > 0; left--) {
        if (box_overlaps(near, chart->bounds[i])) {
            room = float_min(room, edge_room(&chart->edges[i], from, direction, length));
            if (room < least_room) {
                *suspect = i;
                return INFINITY;
            }
        }
        i = i + 1 < chart->edge_count ? i + 1 : 0;
    }
    float lacking = who->wanted_clearance_cm - room;
    return length + lacking * lacking * who->squeeze_cost;
}

// What is added to a way that starts with this corner, so that a traveller goes on from one that it
// has all but reached.
static float lingering_cost(const Traveller *who, float distance)
{
    return distance < ON_CORNER_CM ? INFINITY : distance < who->reached_cm ? who->reached_cm : 0;
}

static void measure_costs(Chart *chart, Vec2 goal)
{
    chart_mark_corners(chart);
    bool settled[CHART_MOST_CORNERS] = {0};
    uint32_t suspects[CHART_MOST_CORNERS] = {0};
    float *costs = chart->costs;
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        costs[i] = INFINITY;
    }
    Vec2 last = goal;
    for (float last_cost = 0; last_cost < INFINITY;) {
        uint32_t nearest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < chart->corner_count; i++) {
            if (settled[i]) {
                continue;
            }
            float leg = leg_cost(chart, &FLOCK, chart->corners[i], last, costs[i] - last_cost,
                                 &suspects[i]);
            costs[i] = float_min(costs[i], last_cost + leg);
            if (costs[i] < least) {
                least = costs[i];
                nearest = i;
            }
        }
        if (least < INFINITY) {
            settled[nearest] = true;
            last = chart->corners[nearest];
        }
        last_cost = least;
    }
    chart->goal = goal;
    chart->has_costs = true;
}

static HerdingWay way_or_straight(HerdingWay way, Vec2 from, Vec2 goal)
{
    return way.length < INFINITY ? way : (HerdingWay){goal, vec2_distance(from, goal), false};
}

HerdingWay herding_way_wide(Chart *chart, Vec2 from, Vec2 goal)
{
    uint32_t suspect = 0;
    HerdingWay best = {goal, leg_cost(chart, &FLOCK, from, goal, INFINITY, &suspect), true};
    if (best.length <= vec2_distance(from, goal)) {
        return best;
    }
    if (!chart->has_costs || !vec2_equal(chart->goal, goal)) {
        measure_costs(chart, goal);
    }
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        Vec2 corner = chart->corners[i];
        float rest = chart->costs[i] + lingering_cost(&FLOCK, vec2_distance(from, corner));
        if (rest < best.length) {
            float cost = rest + leg_cost(chart, &FLOCK, from, corner, best.length - rest, &suspect);
            best = cost < best.length ? (HerdingWay){corner, cost, true} : best;
        }
    }
    return way_or_straight(best, from, goal);
}

HerdingWay herding_way_for_sheep(Chart *chart, const HerdingPen *pen, Vec2 from)
{
    Vec2 centre = pen->floor.centre;
    if (vec2_equal(pen->gate, (Vec2){0})) {
        return herding_way_wide(chart, from, centre);
    }
    // In the pen's own frame, its centre is the origin and its gate faces along +x.
    Vec2 out = vec2_rotate(pen->gate, pen->floor.facing);
    float depth = pen->gate.x != 0 ? pen->floor.half_size.x : pen->floor.half_size.y;
    Vec2 at = vec2_unrotate(vec2_subtract(from, centre), out);
    Vec2 inside = vec2_add_scaled(centre, out,
                                  float_min(at.x, depth) - float_min(pen->gate_width / 4, depth));
    if (at.x > 0 && fabsf(at.y) < pen->gate_width / 2 + float_max(at.x - depth, 0) / 2) {
        uint32_t suspect = 0;
        if (leg_cost(chart, &HERDER, from, inside, INFINITY, &suspect) < INFINITY) {
            return (HerdingWay){inside, vec2_distance(from, inside), true};
        }
    }
    Vec2 gate = vec2_add_scaled(centre, out, depth);
    Vec2 approach = vec2_add_scaled(gate, out, GATE_APPROACH_CM);
    bool is_open = box_contains((Box){.max = chart->world_size}, approach) &&
                   !chart_separates(chart, gate, approach);
    HerdingWay way = herding_way_wide(chart, from, is_open ? approach : gate);
    way.length += is_open ? GATE_APPROACH_CM : 0;
    return way;
}

HerdingWay herding_way_for_herder(Chart *chart, Vec2 from, Vec2 goal)
{
    uint32_t suspect = 0;
    HerdingWay best = {goal, leg_cost(chart, &HERDER, from, goal, INFINITY, &suspect), true};
    if (best.length < INFINITY) {
        return best;
    }
    // The search runs back from the goal, so the corner where it ends is the one to head for.
    chart_mark_corners(chart);
    bool settled[CHART_MOST_CORNERS] = {0};
    float costs[CHART_MOST_CORNERS], to_go[CHART_MOST_CORNERS];
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        costs[i] = INFINITY;
        to_go[i] = vec2_distance(from, chart->tight_corners[i]);
    }
    Vec2 last = goal;
    float last_cost = 0;
    for (uint32_t step = 0; step < chart->corner_count; step++) {
        uint32_t nearest = UINT32_MAX;
        float least = best.length;
        for (uint32_t i = 0; i < chart->corner_count; i++) {
            if (settled[i]) {
                continue;
            }
            float most = float_min(costs[i], best.length - to_go[i]) - last_cost;
            float leg = leg_cost(chart, &HERDER, last, chart->tight_corners[i], most, &suspect);
            costs[i] = float_min(costs[i], last_cost + leg);
            if (costs[i] + to_go[i] < least) {
                least = costs[i] + to_go[i];
                nearest = i;
            }
        }
        if (nearest == UINT32_MAX) {
            break;
        }
        settled[nearest] = true;
        last = chart->tight_corners[nearest];
        last_cost = costs[nearest];
        float cost = last_cost + lingering_cost(&HERDER, to_go[nearest]) +
                     leg_cost(chart, &HERDER, from, last, INFINITY, &suspect);
        if (cost < best.length) {
            best = (HerdingWay){last, cost, true};
        }
    }
    return way_or_straight(best, from, goal);
}
