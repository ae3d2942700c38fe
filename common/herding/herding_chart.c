// A bot has no navigation mesh, since a client has none. It takes the edges of the walls and
// obstacles that it sees, and marks a spot off each of their corners. The number of both is
// bounded, and so is the cost, whatever the map.
//
// The edges are gathered at every look, so a chart is never stale. What follows from them is cached
// under their hash: bots that see the same share it, and a hit gives what a miss would.

#include "herding/herding_chart.h"

#include "base/hash.h"
#include "base/memory.h"

static const float FARTHEST_SIGHT_CM = 24000;
static const float CLUTTER_SIGHT_CM = 2000;
static const float SMALL_OBSTACLE_CM = 500; // in radius
static const float LEAST_SIGHT_CM = 400;
static const float LATTICE_CM = 16; // an obstacle that moves by less keeps its chart
static const float SMOOTHING_CM = 20;
static const float WIDEST_OFFSET_CM = 800;
static const float TIGHT_OFFSET_CM = 300;
static const float LEAST_OFFSET_CM = 55;
static const float STOP_SHORT_CM = 60;

enum {
    SMOOTH_OVER_EDGES = 12,
    MOST_MERGED_EDGES = 64,
    FENCE_END_CORNERS = 3, // what an open line has beyond one for each edge
};

static Vec2 snap(Vec2 point, float step)
{
    return (Vec2){floorf(point.x / step + 0.5f) * step, floorf(point.y / step + 0.5f) * step};
}

// How many edges from the first on lie along one straight line.
static uint32_t straight_run(const Edge *edges, uint32_t count)
{
    uint32_t run = 1;
    for (; run < count && run < MOST_MERGED_EDGES; run++) {
        Edge chord = {edges[0].a, edges[run].b, 0};
        if (!vec2_equal(edges[run - 1].b, edges[run].a)) {
            return run;
        }
        for (uint32_t i = 0; i < run; i++) {
            if (edge_distance(chord, edges[i].b) > SMOOTHING_CM) {
                return run;
            }
        }
    }
    return run;
}

static void take_obstacle(ChartCache *cache, const HerdingObstacle *obstacle, Box near)
{
    Edges *all = &cache->outline_edges;
    all->count = 0;
    outline_append_edges(obstacle->outline, obstacle->position, obstacle->heading, all);
    for (uint32_t i = 0, run; i < all->count; i += run) {
        const Edge *first = &all->items[i];
        run = all->count > SMOOTH_OVER_EDGES ? straight_run(first, all->count - i) : 1;
        Edge edge = {snap(first->a, LATTICE_CM), snap(first[run - 1].b, LATTICE_CM), first->radius};
        if (box_overlaps(edge_bounds(edge), near)) {
            ARRAY_PUSH(&cache->edges, edge);
        }
    }
}

// Neighbours get the same window, and so the same chart.
static Box window_of(const HerdingSight *sight, float reach_cm)
{
    return box_around(snap(sight->self.position, reach_cm / 2), (Vec2){reach_cm, reach_cm});
}

// False if they do not all fit. In clutter, small obstacles count only when close, so that a wood
// does not hide the river beyond it.
static bool take_edges(ChartCache *cache, const HerdingSight *sight, float reach_cm,
                       bool is_cluttered)
{
    Box near = window_of(sight, reach_cm);
    Box close = is_cluttered ? window_of(sight, float_min(reach_cm, CLUTTER_SIGHT_CM)) : near;
    uint32_t most = is_cluttered ? CHART_MOST_CLUTTERED_EDGES : CHART_MOST_EDGES;
    uint32_t spare_corners = 0;
    cache->edges.count = 0;
    for (uint32_t i = 0; i < sight->wall_count; i++) {
        const WallChunk *chunk = &sight->walls[i];
        uint32_t count = box_overlaps(chunk->bounds, near) ? chunk->edge_count : 0;
        for (uint32_t j = 0; j < count; j++) {
            if (box_overlaps(edge_bounds(chunk->edges[j]), near)) {
                if (cache->edges.count == most) {
                    return false;
                }
                ARRAY_PUSH(&cache->edges, chunk->edges[j]);
            }
        }
    }
    for (uint32_t i = 0; i < sight->obstacle_count; i++) {
        const HerdingObstacle *obstacle = &sight->obstacles[i];
        Box window = obstacle->radius < SMALL_OBSTACLE_CM ? close : near;
        if (box_contains(box_grow(window, obstacle->radius), obstacle->position)) {
            take_obstacle(cache, obstacle, near);
            spare_corners += obstacle->outline->thickness > 0 ? FENCE_END_CORNERS : 0;
            if (cache->edges.count + spare_corners > most) {
                return false;
            }
        }
    }
    return true;
}

Chart *chart_draw(ChartCache *cache, const HerdingSight *sight)
{
    float reach_cm = FARTHEST_SIGHT_CM;
    bool fits = take_edges(cache, sight, reach_cm, false);
    while (!fits && reach_cm > LEAST_SIGHT_CM) {
        fits = take_edges(cache, sight, reach_cm, true);
        reach_cm *= 0.625f;
    }
    const Edge *edges = cache->edges.items;
    uint32_t count = cache->edges.count < CHART_MOST_EDGES ? cache->edges.count : CHART_MOST_EDGES;
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &edges[i].a, sizeof bits);
        hash = hash_combine(hash, bits);
    }
    if (sight->pen) { // each team's ways are kept apart
        hash = hash_combine(
            hash, (uint64_t)(int64_t)(sight->pen->floor.centre.x + 3 * sight->pen->floor.centre.y));
    }
    Chart **place = &cache->charts[hash % CHART_CACHE_SIZE];
    Chart *chart = *place = *place ? *place : MEMORY_NEW(Chart);
    if (chart->edge_count != count || !vec2_equal(chart->world_size, sight->world_size) ||
        (count > 0 && memcmp(chart->edges, edges, count * sizeof *edges) != 0)) {
        chart->world_size = sight->world_size;
        chart->edge_count = count;
        chart->has_corners = chart->has_costs = false;
        for (uint32_t i = 0; i < count; i++) {
            chart->edges[i] = edges[i];
            chart->bounds[i] = edge_bounds(edges[i]);
        }
    }
    return chart;
}

void chart_cache_free(ChartCache *cache)
{
    for (uint32_t i = 0; i < CHART_CACHE_SIZE; i++) {
        free(cache->charts[i]);
    }
    ARRAY_FREE(&cache->edges);
    ARRAY_FREE(&cache->outline_edges);
}

static bool has_room(const Chart *chart, Vec2 spot, float room_cm)
{
    if (!box_contains(box_grow((Box){.max = chart->world_size}, -room_cm), spot)) {
        return false;
    }
    Box near = box_around(spot, (Vec2){room_cm, room_cm});
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        if (box_overlaps(chart->bounds[i], near) &&
            edge_distance(chart->edges[i], spot) < room_cm) {
            return false;
        }
    }
    return true;
}

// The spot is as far out as it can be with nothing else nearer, which in a gap is the middle.
static void mark_corner(Chart *chart, Vec2 corner, float radius, Vec2 outward)
{
    float offset_cm = WIDEST_OFFSET_CM;
    Vec2 spot = vec2_add_scaled(corner, outward, offset_cm + radius);
    while (!has_room(chart, spot, 0.92f * offset_cm)) {
        offset_cm *= 0.85f;
        if (offset_cm < LEAST_OFFSET_CM) {
            return;
        }
        spot = vec2_add_scaled(corner, outward, offset_cm + radius);
    }
    for (uint32_t i = 0; i < chart->corner_count; i++) {
        if (vec2_distance_squared(chart->corners[i], spot) < 0.5f * offset_cm * offset_cm) {
            return;
        }
    }
    if (chart->corner_count < CHART_MOST_CORNERS) {
        chart->tight_corners[chart->corner_count] =
            vec2_add_scaled(corner, outward, float_min(offset_cm, TIGHT_OFFSET_CM) + radius);
        chart->corners[chart->corner_count++] = spot;
    }
}

// A blunt corner gets one spot, on its bisector. A sharp one, or a fence's end, gets two.
static void mark_end(Chart *chart, uint32_t index, Vec2 end)
{
    Vec2 sum = {0};
    float meeting = 0;
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        const Edge *edge = &chart->edges[i];
        if (vec2_equal(edge->a, end) || vec2_equal(edge->b, end)) {
            if (i < index) {
                return;
            }
            Vec2 other = vec2_equal(edge->a, end) ? edge->b : edge->a;
            sum = vec2_add(sum, vec2_direction_or(vec2_subtract(end, other), (Vec2){0}));
            meeting++;
        }
    }
    float sharpness = vec2_length(sum) / meeting;
    float radius = chart->edges[index].radius;
    Vec2 outward = vec2_direction_or(sum, (Vec2){1, 0});
    if (sharpness > 0.85f) {
        mark_corner(chart, end, radius, vec2_rotate(outward, (Vec2){0.7071f, 0.7071f}));
        mark_corner(chart, end, radius, vec2_rotate(outward, (Vec2){0.7071f, -0.7071f}));
    } else if (sharpness > 0.01f) {
        mark_corner(chart, end, radius, outward);
    }
}

void chart_mark_corners(Chart *chart)
{
    if (chart->has_corners) {
        return;
    }
    chart->has_corners = true;
    chart->corner_count = 0;
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        mark_end(chart, i, chart->edges[i].a);
        mark_end(chart, i, chart->edges[i].b);
    }
}

// The share of the line at which it first crosses an edge, or infinity.
static float first_crossing(const Chart *chart, Vec2 from, Vec2 to)
{
    Vec2 line = vec2_subtract(to, from);
    Box near = box_include((Box){from, from}, to);
    float first = INFINITY;
    for (uint32_t i = 0; i < chart->edge_count; i++) {
        if (!box_overlaps(chart->bounds[i], near)) {
            continue;
        }
        Vec2 a = vec2_subtract(chart->edges[i].a, from), b = vec2_subtract(chart->edges[i].b, from);
        float side_a = vec2_cross(line, a), side_b = vec2_cross(line, b);
        if (side_a * side_b <= 0 && side_a != side_b) {
            float share = vec2_cross(a, b) / (side_b - side_a);
            first = share >= 0 && share <= 1 ? float_min(first, share) : first;
        }
    }
    return first;
}

bool chart_separates(const Chart *chart, Vec2 from, Vec2 to)
{
    return first_crossing(chart, from, to) <= 1;
}

Vec2 chart_stop_short(const Chart *chart, Vec2 from, Vec2 to)
{
    float share = first_crossing(chart, from, to);
    if (share > 1) {
        return to;
    }
    return vec2_lerp(from, to, float_max(0, share - STOP_SHORT_CM / vec2_distance(from, to)));
}
