// A bot has no navigation mesh, since a client has none. It marks a spot off each corner of the
// walls that it sees, and runs Dijkstra's search over the straight lines between those spots. That
// finds the ways that are wide enough for a flock, and its cost is bounded whatever the map.

#include "herding/herding_chart.h"

#include "geometry/edge.h"

static const float FARTHEST_SIGHT_CM = 15000;
static const float CORNER_OFFSET_CM = 450;
static const float PASS_CORNERS_BY_CM = 250;
static const float STOP_SHORT_CM = 60;

// False if they do not all fit.
static bool take_edges(Chart *chart, const HerdingSight *sight, float reach_cm)
{
    Box near = box_around(sight->self.position, (Vec2){reach_cm, reach_cm});
    chart->edge_count = 0;
    for (uint32_t i = 0; i < sight->wall_count; i++) {
        const WallChunk *chunk = &sight->walls[i];
        uint32_t count = box_overlaps(chunk->bounds, near) ? chunk->edge_count : 0;
        for (uint32_t j = 0; j < count; j++) {
            if (box_overlaps(edge_bounds(chunk->edges[j]), near)) {
                if (chart->edge_count == CHART_MOST_EDGES) {
                    return false;
                }
                chart->edges[chart->edge_count++] = chunk->edges[j];
            }
        }
    }
    return true;
}

static void mark_corner(Chart *chart, Vec2 world_size, Vec2 spot)
{
    float room_cm = 0.9f * CORNER_OFFSET_CM;
    if (chart->corner_count == CHART_MOST_CORNERS ||
        !box_contains(box_grow((Box){.max = world_size}, -room_cm), spot)) {
        return;
    }
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        if (vec2_distance_squared(chart->corners[i], spot) < room_cm * room_cm) {
            return;
        }
    }
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        if (edge_distance(chart->edges[i], spot) < room_cm) {
            return;
        }
    }
    chart->corners[chart->corner_count++] = spot;
}

void chart_draw(Chart *chart, const HerdingSight *sight)
{
    float reach_cm = FARTHEST_SIGHT_CM;
    while (!take_edges(chart, sight, reach_cm) && reach_cm > CORNER_OFFSET_CM) {
        reach_cm /= 2;
    }
    chart->corner_count = 0;
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        Edge edge = chart->edges[i];
        Vec2 along = vec2_direction_or(vec2_subtract(edge.b, edge.a), (Vec2){1, 0});
        along = vec2_scale(along, CORNER_OFFSET_CM + edge.radius);
        for (int side = -1; side <= 1; side += 2) {
            Vec2 slant = vec2_add_scaled(along, vec2_perp(along), (float)side);
            mark_corner(chart, sight->world_size, vec2_add(edge.b, slant));
            mark_corner(chart, sight->world_size, vec2_subtract(edge.a, slant));
        }
    }
}

// The share of the line at which it crosses the edge, or infinity.
static float crossing(Edge edge, Vec2 from, Vec2 line)
{
    float side_a = vec2_cross(line, vec2_subtract(edge.a, from));
    float side_b = vec2_cross(line, vec2_subtract(edge.b, from));
    if (side_a * side_b > 0 || side_a == side_b) {
        return INFINITY;
    }
    Vec2 along = vec2_subtract(edge.b, edge.a);
    float share = vec2_cross(vec2_subtract(edge.a, from), along) / (side_b - side_a);
    return share >= 0 && share <= 1 ? share : INFINITY;
}

Vec2 chart_stop_short(const Chart *chart, Vec2 from, Vec2 to)
{
    Vec2 line = vec2_subtract(to, from);
    float share = INFINITY;
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        share = float_min(share, crossing(chart->edges[i], from, line));
    }
    if (share > 1) {
        return to;
    }
    return vec2_lerp(from, to, float_max(0, share - STOP_SHORT_CM / vec2_length(line)));
}

// Only a corner between the line's ends counts, so that a line may start or end by a wall.
static bool grazes(Vec2 corner, Vec2 from, Vec2 line, float length)
{
    Vec2 offset = vec2_subtract(corner, from);
    float ahead = vec2_dot(line, offset);
    return fabsf(vec2_cross(line, offset)) < PASS_CORNERS_BY_CM * length && ahead > 0 &&
           ahead < length * length;
}

static bool is_clear(const Chart *chart, Vec2 from, Vec2 to)
{
    Vec2 line = vec2_subtract(to, from);
    float length = vec2_length(line);
    Box near = box_grow(box_include((Box){from, from}, to), PASS_CORNERS_BY_CM);
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        Edge edge = chart->edges[i];
        if (!box_overlaps(near, box_include((Box){edge.a, edge.a}, edge.b))) {
            continue;
        }
        if (crossing(edge, from, line) <= 1 || grazes(edge.a, from, line, length) ||
            grazes(edge.b, from, line, length)) {
            return false;
        }
    }
    return true;
}

static void measure(ChartWays *ways)
{
    const Chart *chart = ways->chart;
    bool settled[CHART_MOST_CORNERS] = {0};
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        ways->lengths[i] = INFINITY;
    }
    Vec2 last = ways->goal;
    for (float last_length = 0; last_length < INFINITY;) {
        uint32_t nearest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < chart->corner_count; i++) {
            if (settled[i]) {
                continue;
            }
            float length = last_length + vec2_distance(chart->corners[i], last);
            if (length < ways->lengths[i] && is_clear(chart, chart->corners[i], last)) {
                ways->lengths[i] = length;
            }
            if (ways->lengths[i] < least) {
                least = ways->lengths[i];
                nearest = i;
            }
        }
        if (least < INFINITY) {
            settled[nearest] = true;
            last = chart->corners[nearest];
        }
        last_length = least;
    }
    ways->is_measured = true;
}

HerdingWay chart_way(ChartWays *ways, Vec2 from)
{
    const Chart *chart = ways->chart;
    HerdingWay straight = {ways->goal, vec2_distance(from, ways->goal)};
    if (is_clear(chart, from, ways->goal)) {
        return straight;
    }
    if (!ways->is_measured) {
        measure(ways);
    }
    HerdingWay best = {.length = INFINITY};
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        float distance = vec2_distance(from, chart->corners[i]);
        // A corner that has been reached is no place to head for.
        if (distance > STOP_SHORT_CM && distance + ways->lengths[i] < best.length &&
            is_clear(chart, from, chart->corners[i])) {
            best = (HerdingWay){chart->corners[i], distance + ways->lengths[i]};
        }
    }
    return best.length < INFINITY ? best : straight;
}
