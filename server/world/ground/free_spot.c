// Finds the nearest spot with room for a ball.
//
// Widening rings of trial spots find room somewhere. That bounds the search for something better
// straight across each nearer edge, which is where the answer usually lies. If it lies in a corner
// instead, sliding the best spot back toward the start settles it there.
//
// To keep the ball on its own side, the way to each trial spot is slid along the edges that the
// ball is clear of, like any step. Those that it overlaps it may brush, but its centre may not
// cross them.

#include "geometry/orientation.h"
#include "geometry/trig.h"
#include "world/ground/ground.h"

enum {
    SPOTS_IN_A_RING = 48,
    SETTLING_STEPS = 4,
};

static const float RING_GROWTH = 1.1f;
static const float LEAST_RING_GAP_CM = 10;

typedef struct Search {
    const Ground *ground;
    Vec2 start;
    float radius;
    // A ball of this size that sinks into an edge still leaves the real one clear.
    float roomy_radius;
    Slot body;
    bool passes_solids;                 // then only fences are in its way
    Edges clear, overlapped, enclosing; // round the start
    float known_cm; // no edge that matters to a ball this near the start is missing from those
    uint32_t enclosing_shapes;
    bool found;
    Vec2 best;
} Search;

// A tie goes by position, so that the order of the edges does not decide it.
static bool is_better(const Search *search, Vec2 spot)
{
    float distance = vec2_distance_squared(search->start, spot);
    float best = vec2_distance_squared(search->start, search->best);
    bool wins_tie = spot.x != search->best.x ? spot.x < search->best.x : spot.y < search->best.y;
    return !search->found || distance < best || (distance == best && wins_tie);
}

static bool is_end_of_any(const Edge *edges, uint32_t count, Vec2 point)
{
    for (uint32_t i = 0; i < count; i++) {
        if (vec2_equal(edges[i].a, point) || vec2_equal(edges[i].b, point)) {
            return true;
        }
    }
    return false;
}

// A ball that may brush an edge must get past its corners too, so the edges that meet it there
// count as overlapped, and as clear only from a radius on.
static void cut_corners(Search *search)
{
    const uint32_t count = search->overlapped.count;
    for (uint32_t i = 0; i < search->clear.count; i++) {
        Edge *edge = &search->clear.items[i];
        bool at_a = is_end_of_any(search->overlapped.items, count, edge->a);
        bool at_b = is_end_of_any(search->overlapped.items, count, edge->b);
        if (at_a || at_b) {
            ARRAY_PUSH(&search->overlapped, *edge);
            Vec2 cut =
                vec2_limit(vec2_scale(vec2_subtract(edge->b, edge->a), at_a && at_b ? 0.5f : 1),
                           search->roomy_radius);
            edge->a = vec2_add_scaled(edge->a, cut, at_a ? 1 : 0);
            edge->b = vec2_add_scaled(edge->b, cut, at_b ? -1 : 0);
        }
    }
}

// The edges of filled shapes, a map's walls among them, have no thickness.
static void keep_only_fences(Search *search)
{
    Edges *clear = &search->clear;
    for (uint32_t i = clear->count; i-- > 0;) {
        if (clear->items[i].radius == 0) {
            clear->items[i] = clear->items[--clear->count];
        }
    }
    search->enclosing.count = 0;
}

// Gathers the edges that matter to trial spots up to that far away.
static void look_around(Search *search, float distance)
{
    search->known_cm = distance + 2 * search->roomy_radius;
    float reach = search->known_cm + search->roomy_radius + 2;
    Edges *clear = &search->clear;
    search->enclosing_shapes =
        ground_sort_edges(search->ground, box_around(search->start, (Vec2){reach, reach}),
                          search->start, search->body, &search->enclosing, clear);
    if (search->passes_solids) {
        keep_only_fences(search);
    }
    float least = float_max(search->radius - GROUND_SQUEEZE_CM, search->radius / 2);
    search->overlapped.count = 0;
    for (uint32_t i = clear->count; i-- > 0;) {
        if (edge_distance(clear->items[i], search->start) < least) {
            ARRAY_PUSH(&search->overlapped, clear->items[i]);
            clear->items[i] = clear->items[--clear->count];
        }
    }
    cut_corners(search);
}

// A way through the corner between two edges crosses one of them, and so does one that ends on an
// edge.
static uint32_t count_crossings(const Edges *edges, Vec2 from, Vec2 to)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < edges->count; i++) {
        Edge edge = edges->items[i];
        double side = orientation(edge.a, edge.b, from);
        count += (orientation(from, to, edge.a) > 0) != (orientation(from, to, edge.b) > 0) &&
                 side != 0 && side * orientation(edge.a, edge.b, to) <= 0;
    }
    return count;
}

// Takes the ball toward the spot, which becomes where it ends. False if it would cross an edge,
// other than to leave up to `exits` shapes.
static bool travel(const Search *search, Vec2 from, Vec2 *spot, uint32_t exits)
{
    Vec2 size = ground_size(search->ground);
    Vec2 inset = {search->roomy_radius, search->roomy_radius};
    *spot = box_clamp((Box){inset, vec2_subtract(size, inset)}, *spot);
    Barriers barriers = {size, search->clear.items, search->clear.count};
    Motion step = step_between(from, *spot);
    Motion slid = edge_slide(step, search->roomy_radius, &barriers);
    *spot = vec2_equal(slid.velocity, step.velocity) ? *spot : slid.position;
    // The world's wall may have moved the start of the slide, so the clear edges count too.
    return vec2_distance(search->start, *spot) <= search->known_cm &&
           count_crossings(&search->overlapped, from, *spot) == 0 &&
           count_crossings(&search->clear, from, *spot) == 0 &&
           count_crossings(&search->enclosing, from, *spot) <= exits;
}

static void keep_if_better(Search *search, Vec2 spot)
{
    if (is_better(search, spot) &&
        ground_is_free(search->ground, spot, search->radius, search->body)) {
        search->found = true;
        search->best = spot;
    }
}

// Where the ball just clears the edge: on the point's side of it, or with a `side` of -1 the other.
static Vec2 beside_edge(const Search *search, Edge edge, Vec2 point, float side)
{
    Vec2 nearest = edge_nearest_point(edge, point);
    Vec2 normal = vec2_direction_or(vec2_perp(vec2_subtract(edge.b, edge.a)), (Vec2){1, 0});
    Vec2 away = vec2_direction_or(vec2_subtract(point, nearest), normal);
    return vec2_add_scaled(nearest, away, side * (edge.radius + search->roomy_radius));
}

// Returns how far the ball gets toward the spot.
static float try_spot(Search *search, Vec2 spot)
{
    if (!travel(search, search->start, &spot, search->enclosing_shapes)) {
        return 0;
    }
    keep_if_better(search, spot);
    // The way out of a slot leads along one of its sides, and then away from that.
    for (uint32_t i = 0; i < search->overlapped.count; i++) {
        Edge edge = search->overlapped.items[i];
        if (edge_distance(edge, spot) < search->radius) {
            Vec2 aside = beside_edge(search, edge, spot, 1);
            if (is_better(search, aside) && travel(search, spot, &aside, 0)) {
                keep_if_better(search, aside);
            }
        }
    }
    return vec2_distance(search->start, spot);
}

static void try_rings(Search *search)
{
    float farthest = vec2_length(ground_size(search->ground));
    float distance = 0, reached = 0;
    look_around(search, 0);
    try_spot(search, search->start);
    // A ball that gets nowhere near a ring is shut in, and wider ones are of no use.
    while (distance < farthest && reached + 2 * search->roomy_radius + 1 >= distance / 2 &&
           !search->found) {
        distance = float_max(distance * RING_GROWTH, distance + LEAST_RING_GAP_CM);
        look_around(search, distance);
        for (int i = 0; i < SPOTS_IN_A_RING; i++) {
            Vec2 direction = trig_direction(360.0f * (float)i / SPOTS_IN_A_RING);
            Vec2 spot = vec2_add_scaled(search->start, direction, distance);
            reached = float_max(reached, try_spot(search, spot));
        }
    }
}

// Tries both sides of each edge that a ball nearer than the best spot could touch.
static void try_across_edges(Search *search, Edges *scratch)
{
    float reach = vec2_distance(search->start, search->best) + search->roomy_radius;
    Box box = box_around(search->start, (Vec2){reach, reach});
    Barriers barriers = ground_barriers(search->ground, box, search->body, scratch);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        try_spot(search, beside_edge(search, barriers.edges[i], search->start, 1));
        try_spot(search, beside_edge(search, barriers.edges[i], search->start, -1));
    }
}

static void settle(Search *search, Edges *scratch)
{
    for (int i = 0; i < SETTLING_STEPS; i++) {
        Ball ball = {step_between(search->best, search->start), search->roomy_radius, search->body};
        try_spot(search, ground_slide(search->ground, ball, scratch).position);
    }
}

static bool find_spot(const Ground *ground, Ball ball, bool passes_solids, Vec2 *spot)
{
    *spot = ball.motion.position;
    if (ground_is_free(ground, *spot, ball.radius, ball.slot)) {
        return true;
    }
    Vec2 size = ground_size(ground);
    Search search = {
        .ground = ground,
        .start = box_clamp((Box){.max = size}, *spot),
        .radius = ball.radius,
        .roomy_radius = ball.radius + 2 * edge_slack(size),
        .body = ball.slot,
        .passes_solids = passes_solids,
    };
    try_rings(&search);
    if (search.found) {
        Edges scratch = {0};
        try_across_edges(&search, &scratch);
        settle(&search, &scratch);
        ARRAY_FREE(&scratch);
        *spot = search.best;
    }
    ARRAY_FREE(&search.clear);
    ARRAY_FREE(&search.overlapped);
    ARRAY_FREE(&search.enclosing);
    return search.found;
}

bool ground_way_out(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot)
{
    return find_spot(ground, (Ball){{.position = position}, radius, body}, false, spot);
}

bool ground_nearest_free(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot)
{
    return ground_way_out(ground, position, radius, body, spot) ||
           (ground_is_filled(ground, box_clamp((Box){.max = ground_size(ground)}, position),
                             body) &&
            find_spot(ground, (Ball){{.position = position}, radius, body}, true, spot));
}
