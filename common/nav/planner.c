// A search for a goal that is cut off would look at the whole world, many times over. So a long one
// pauses now and then to flood outward from each end, which soon shows if either is shut in.

#include "nav/planner.h"

enum {
    STEPS_BEFORE_FLOOD = 4096,
    STEPS_PER_FLOODED_CELL = 32,
};

// How far rounding to the lattice can move an outline and a point toward each other.
static const float ROUNDING_CM = 0.2f;

typedef enum Ending {
    ENDING_FOUND,
    ENDING_START_SHUT_IN, // the flooded cells are all that the start leads to
    ENDING_GOAL_SHUT_IN,  // or all that lead to the goal
    ENDING_GAVE_UP,
} Ending;

static FloodEnd flood(Planner *planner, const Spot *from, const Spot *other, uint64_t most_cells)
{
    FloodEnd end =
        nav_flood(planner->mesh, from, other, ++planner->last_mark, most_cells, &planner->flooded);
    planner->budget.steps += planner->flooded.count;
    return end;
}

static Ending run_search(Planner *planner)
{
    Budget *budget = &planner->budget;
    uint64_t began = budget->steps;
    bool connected = false;
    for (uint64_t steps = STEPS_BEFORE_FLOOD;; steps *= 4) {
        bool is_last = connected || began + steps >= budget->most_steps;
        bool done = nav_search_run(&planner->search, is_last ? budget->most_steps : began + steps);
        if (done && planner->search.length < INFINITY) {
            return ENDING_FOUND;
        }
        if (done) {
            flood(planner, &planner->start, &planner->goal, UINT64_MAX);
            return ENDING_START_SHUT_IN;
        }
        uint64_t most_cells = (budget->steps - began) / STEPS_PER_FLOODED_CELL;
        if (!connected && planner->goal.cells.count > 0) {
            FloodEnd end = flood(planner, &planner->goal, &planner->start, most_cells);
            if (end == FLOOD_ENCLOSED) {
                return ENDING_GOAL_SHUT_IN;
            }
            connected = end == FLOOD_MET;
        }
        if (!connected &&
            flood(planner, &planner->start, &planner->goal, most_cells) == FLOOD_ENCLOSED) {
            return ENDING_START_SHUT_IN;
        }
        if (is_last) {
            return ENDING_GAVE_UP;
        }
    }
}

// Leaves the path in `way`, if there is one.
static Ending find_way(Planner *planner)
{
    Search *search = &planner->search;
    nav_search_begin(search, planner->mesh, &planner->start, &planner->goal, &planner->budget);
    Ending ending = run_search(planner);
    nav_search_end(search);
    if (search->length == INFINITY) {
        return ending;
    }
    nav_search_trace(search, &planner->way);
    return ENDING_FOUND;
}

// Puts the spot on the free point nearest to `wanted`. If there is none, it is left there, blocked.
static bool settle(Planner *planner, Point wanted, double reach, uint64_t shunned, Spot *spot)
{
    Point nearest;
    if (nav_nearest_free(planner->mesh, wanted, reach, shunned, &planner->budget, &nearest)) {
        return nav_spot_locate(planner->mesh, nearest, spot);
    }
    spot->at = wanted;
    spot->cells.count = 0;
    return false;
}

// A body that stands clear may still be within the mesh's margin or one of its rounded corners.
static bool locate_end(Planner *planner, Vec2 end, float radius, Spot *spot)
{
    Point at = point_from_cm(end);
    float reach_cm = float_min(radius, NAV_MARGIN_CM) + radius * 0.02f + ROUNDING_CM;
    return nav_spot_locate(planner->mesh, at, spot) ||
           settle(planner, at, (double)reach_cm * LATTICE_PER_CM, ++planner->last_mark, spot);
}

static void watch(Planner *planner, Rect rect)
{
    planner->watched = rect_include(rect_include(planner->watched, rect.min), rect.max);
}

static void allow_more_steps(Planner *planner, NavQuery query)
{
    planner->budget.most_steps =
        query.most_steps ? planner->budget.steps + query.most_steps : UINT64_MAX;
}

// Finds the way to the nearest reachable point, after a search that ended so. A blocked goal counts
// as shut in, with no cells flooded.
static void approach(Planner *planner, NavQuery query, Ending ending)
{
    Point wanted = point_from_cm(query.to);
    uint64_t shunned = ++planner->last_mark;
    allow_more_steps(planner, query);
    uint64_t last_start = planner->budget.most_steps;
    while (ending == ENDING_GOAL_SHUT_IN && planner->budget.steps < last_start) {
        for (uint32_t i = 0; i < planner->flooded.count; i++) {
            place_cell(planner->flooded.items[i])->mark = shunned;
        }
        settle(planner, wanted, INFINITY, shunned, &planner->goal);
        allow_more_steps(planner, query);
        ending = find_way(planner);
    }
    // A search that gave up still came somewhere, and one that is aimed there seldom gives up.
    for (int tries = 0; ending != ENDING_FOUND && tries < 2; tries++) {
        if (ending != ENDING_START_SHUT_IN) {
            planner->flooded.count = 0;
            ARRAY_PUSH(&planner->flooded, planner->search.nearest);
        }
        allow_more_steps(planner, query);
        nav_spot_locate(planner->mesh, nav_nearest_among(&planner->flooded, wanted),
                        &planner->goal);
        ending = find_way(planner);
    }
}

static NavResult plan_way(Planner *planner, Box world, NavQuery query)
{
    Point from = point_from_cm(query.from), to = point_from_cm(query.to);
    bool starts_inside = box_contains(world, query.from);
    if (!(starts_inside && locate_end(planner, query.from, query.radius, &planner->start)) &&
        !(query.approach &&
          settle(planner, from, INFINITY, ++planner->last_mark, &planner->start))) {
        planner->watched = (Rect){from, from};
        return starts_inside ? NAV_START_BLOCKED : NAV_START_OUTSIDE;
    }
    planner->watched = (Rect){to, to};
    bool ends_inside = box_contains(world, query.to);
    if (!ends_inside || !locate_end(planner, query.to, query.radius, &planner->goal)) {
        if (query.approach) {
            planner->flooded.count = 0;
            approach(planner, query, ENDING_GOAL_SHUT_IN);
        }
        return ends_inside ? NAV_GOAL_BLOCKED : NAV_GOAL_OUTSIDE;
    }
    Ending ending = find_way(planner);
    if (ending == ENDING_FOUND) {
        return NAV_FOUND;
    }
    if (ending == ENDING_GAVE_UP) {
        watch(planner, (Rect){from, from});
    } else {
        planner->watched = nav_places_bounds(&planner->flooded);
    }
    if (query.approach) {
        approach(planner, query, ending);
    }
    return ending == ENDING_GAVE_UP ? NAV_GAVE_UP : NAV_NO_WAY;
}

// Turns the way into centimetres, without the points that it passes straight through. An end that
// only rounding has moved is given back as it was asked.
static void write_points(Planner *planner, NavQuery query)
{
    const Point *way = planner->way.items;
    uint32_t last = planner->way.count - 1;
    Vec2 start = point_to_cm(way[0]), end = point_to_cm(way[last]);
    bool start_moved = !point_equal(way[0], point_from_cm(query.from));
    if (start_moved && query.approach) {
        ARRAY_PUSH(&planner->points, query.from);
    }
    ARRAY_PUSH(&planner->points, start_moved ? start : query.from);
    for (uint32_t i = 1, kept = 0; i < last; i++) {
        if (point_side(way[kept], way[i], way[i + 1]) != 0) {
            ARRAY_PUSH(&planner->points, point_to_cm(way[i]));
            kept = i;
        }
    }
    bool end_kept = point_equal(way[last], point_from_cm(query.to));
    ARRAY_PUSH(&planner->points, end_kept ? query.to : end);
}

NavPath nav_plan(Planner *planner, Mesh *mesh, Vec2 world_size, NavQuery query)
{
    planner->mesh = mesh;
    planner->budget.steps = 0;
    planner->way.count = planner->points.count = 0;
    allow_more_steps(planner, query);
    NavPath path = {.result = plan_way(planner, (Box){{0, 0}, world_size}, query)};
    if (planner->way.count > 0) {
        write_points(planner, query);
    }
    path.points = planner->points.items;
    path.count = planner->points.count;
    for (uint32_t i = 1; i < path.count; i++) {
        double x = (double)path.points[i].x - path.points[i - 1].x;
        double y = (double)path.points[i].y - path.points[i - 1].y;
        path.length += sqrt(x * x + y * y);
    }
    path.steps = planner->budget.steps < UINT32_MAX ? (uint32_t)planner->budget.steps : UINT32_MAX;
    path.watched = (Box){point_to_cm(planner->watched.min), point_to_cm(planner->watched.max)};
    return path;
}

void nav_planner_free(Planner *planner)
{
    nav_search_free(&planner->search);
    ARRAY_FREE(&planner->start.cells);
    ARRAY_FREE(&planner->goal.cells);
    ARRAY_FREE(&planner->flooded);
    ARRAY_FREE(&planner->way);
    ARRAY_FREE(&planner->points);
}
