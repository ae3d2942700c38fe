// Finds the nearest spot with room for a ball.
//
// Widening rings of trial spots find room somewhere. That bounds the search for something better
// straight across each nearer edge, which is where the answer usually lies. If it lies in a corner
// instead, sliding the best spot back toward the start settles it there.

#include "common/trig.h"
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

static void try_spot(Search *search, Vec2 spot)
{
    Vec2 inset = {search->roomy_radius, search->roomy_radius};
    spot = box_clamp((Box){inset, vec2_subtract(ground_size(search->ground), inset)}, spot);
    if (is_better(search, spot) &&
        ground_is_free(search->ground, spot, search->radius, search->body)) {
        search->found = true;
        search->best = spot;
    }
}

static void try_rings(Search *search)
{
    float farthest = vec2_length(ground_size(search->ground));
    float distance = 0;
    try_spot(search, search->start);
    while (!search->found && distance < farthest) {
        distance = float_max(distance * RING_GROWTH, distance + LEAST_RING_GAP_CM);
        for (int i = 0; i < SPOTS_IN_A_RING; i++) {
            Vec2 direction = trig_direction(360.0f * (float)i / SPOTS_IN_A_RING);
            try_spot(search, vec2_add_scaled(search->start, direction, distance));
        }
    }
}

static void try_across_edges(Search *search, Edges *scratch)
{
    float reach = vec2_distance(search->start, search->best) + search->roomy_radius;
    Box box = box_around(search->start, (Vec2){reach, reach});
    Barriers barriers = ground_barriers(search->ground, box, search->body, scratch);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        Edge edge = barriers.edges[i];
        Vec2 nearest = edge_nearest_point(edge, search->start);
        Vec2 normal = vec2_direction_or(vec2_perp(vec2_subtract(edge.b, edge.a)), (Vec2){1, 0});
        Vec2 away = vec2_direction_or(vec2_subtract(search->start, nearest), normal);
        float apart = edge.radius + search->roomy_radius;
        try_spot(search, vec2_add_scaled(nearest, away, apart));
        try_spot(search, vec2_add_scaled(nearest, away, -apart));
    }
}

static void settle(Search *search, Edges *scratch)
{
    for (int i = 0; i < SETTLING_STEPS; i++) {
        Vec2 velocity = vec2_scale(vec2_subtract(search->start, search->best), TICKS_PER_SECOND);
        Ball ball = {{search->best, velocity}, search->roomy_radius, search->body};
        try_spot(search, ground_slide(search->ground, ball, scratch).position);
    }
}

bool ground_nearest_free(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot)
{
    *spot = position;
    if (ground_is_free(ground, position, radius, body)) {
        return true;
    }
    Vec2 size = ground_size(ground);
    Search search = {
        .ground = ground,
        .start = box_clamp((Box){.max = size}, position),
        .radius = radius,
        .roomy_radius = radius + 2 * edge_slack(size),
        .body = body,
    };
    try_rings(&search);
    if (search.found) {
        Edges scratch = {0};
        try_across_edges(&search, &scratch);
        settle(&search, &scratch);
        ARRAY_FREE(&scratch);
        *spot = search.best;
    }
    return search.found;
}
