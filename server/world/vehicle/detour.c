// A way round walls that are too large for a manoeuvre, or round a street that a parked vehicle
// closes. The navigation mesh gives its corners, which go into the line ahead of the route's next
// point. Whatever corner is too tight to steer round is then a jam like any other.

#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

enum {
    MOST_STEPS = 200000,
    // What a search of the mesh counts as, in the tick's budget for manoeuvres.
    STEPS_CHARGED = 500,
    PARKED_TICKS = 4 * TICKS_PER_SECOND,
    MOST_PARKED = 128,
};

static const float PARKED_SIGHT_CM = 20000;
// A way that strays by less leads through a gap in which no manoeuvre was found.
static const float ANOTHER_STREET_CM = 1000;

// From room to round a corner in, down to room just to get through.
static const float RADII_CM[] = {350, 230, 160, 110};

static bool leads_to(const World *world, const Driver *driver, NavPath path, RouteLeg leg)
{
    // A start with too little room leads to the nearest spot with enough, on any side of a wall.
    if (path.count < 2 || course_is_walled_off(world, driver, path.points[1])) {
        return false;
    }
    const Edges *parked = &vehicles_of(world)->parked;
    for (uint32_t i = 0; i < parked->count; i++) {
        if (edge_gap((Edge){path.points[0], path.points[1], 0}, parked->items[i]) < 0) {
            return false;
        }
    }
    Reach reach = {leg.end, leg.reach + RADII_CM[0], NO_SLOT};
    return reach_holds(world, driver->vehicle->slot, path.points[path.count - 1], reach,
                       &vehicles_of(world)->edges);
}

static bool strays_by(NavPath path, float distance_cm)
{
    Edge straight = {path.points[0], path.points[path.count - 1], 0};
    for (uint32_t i = 1; i + 1 < path.count; i++) {
        if (edge_distance(straight, path.points[i]) >= distance_cm) {
            return true;
        }
    }
    return distance_cm == 0;
}

static Edge hull_of(const Driver *driver)
{
    Vec2 half = vec2_scale(driver->pose.facing, CHASSIS_HALF_LENGTH_CM - CHASSIS_HALF_WIDTH_CM / 2);
    return (Edge){vec2_subtract(driver->pose.position, half), vec2_add(driver->pose.position, half),
                  CHASSIS_HALF_WIDTH_CM};
}

static bool is_parked(const Driver *driver)
{
    return driver->plan.count == 1 && driver->tactics->pause_ticks == 0 &&
           driver->vehicle->standing_ticks >= PARKED_TICKS;
}

// Parked vehicles are not in the mesh, so they are obstacles in this search alone.
static void list_parked(World *world, const Driver *driver)
{
    Vehicles *vehicles = vehicles_of(world);
    vehicles->found.count = 0;
    bodies_in_circle(world, driver->pose.position, PARKED_SIGHT_CM, &vehicles->found);
    for (uint32_t i = 0; i < vehicles->found.count && vehicles->parked.count < MOST_PARKED; i++) {
        const Driver *other = driver_find(world, actor_id(world, vehicles->found.items[i]));
        if (other && other->root != driver->root && other != driver->hold.by && is_parked(other)) {
            ARRAY_PUSH(&vehicles->parked, hull_of(other));
        }
    }
}

// The roomiest way to the end of the leg, past walls and the vehicles that are listed as parked. It
// has no points if there is none.
static NavPath find_way(World *world, const Driver *driver, RouteLeg leg)
{
    Vehicles *vehicles = vehicles_of(world);
    for (size_t i = 0; i < sizeof RADII_CM / sizeof *RADII_CM; i++) {
        NavQuery query = {driver->pose.position, leg.end, RADII_CM[i],
                          driver->vehicle->slot, true,    MOST_STEPS};
        NavPath path = nav_find_path_round(ground_state(world)->nav, query, vehicles->parked.items,
                                           vehicles->parked.count);
        vehicles->search.steps += STEPS_CHARGED;
        if (leads_to(world, driver, path, leg)) {
            return path;
        }
    }
    return (NavPath){0};
}

static bool take_way(World *world, Driver *driver, NavPath path, float least_cm)
{
    if (path.count == 0 || !strays_by(path, least_cm)) {
        return false;
    }
    uint32_t count = path.count - 2 < MOST_DETOUR_CORNERS ? path.count - 2 : MOST_DETOUR_CORNERS;
    course_restart(world, driver->vehicle);
    heap_store(&world->heap, &driver->tactics->detour, &path.points[1], count * sizeof(Vec2));
    driver->line.count = 0; // it is out of date
    return true;
}

static bool find_leg(World *world, const Driver *driver, RouteLeg *leg)
{
    RouteLeg legs[ROUTE_MOST_LEGS];
    if (driver->def->follow || route_legs(world, driver->vehicle->slot, legs) == 0) {
        return false;
    }
    *leg = legs[0];
    return true;
}

bool detour_find(World *world, Driver *driver, float least_cm)
{
    Edges *parked = &vehicles_of(world)->parked;
    RouteLeg leg;
    if (!find_leg(world, driver, &leg) ||
        !(course_is_walled_off(world, driver, driver->line.segments[0].to) ||
          course_is_walled_off(world, driver, driver->vehicle->spot))) {
        return false;
    }
    // The detour that it is on may be for a parked vehicle, and it must not be led back to that.
    parked->count = 0;
    if (driver->tactics->detour.size > 0) {
        list_parked(world, driver);
    }
    NavPath path = find_way(world, driver, leg);
    if (path.count == 0 && parked->count > 0) {
        parked->count = 0;
        path = find_way(world, driver, leg);
    }
    return take_way(world, driver, path, least_cm);
}

bool detour_find_past_parked(World *world, Driver *driver)
{
    Edges *parked = &vehicles_of(world)->parked;
    RouteLeg leg;
    if (!is_parked(driver->hold.by) || !find_leg(world, driver, &leg)) {
        return false;
    }
    parked->count = 0;
    ARRAY_PUSH(parked, hull_of(driver->hold.by));
    list_parked(world, driver);
    return take_way(world, driver, find_way(world, driver, leg), ANOTHER_STREET_CM);
}
