// A way round walls that are too large for a manoeuvre. The navigation mesh gives its corners,
// which go into the line ahead of the route's next point. Whatever corner is too tight to steer
// round is then a jam like any other.

#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

enum {
    MOST_STEPS = 200000
};

// From room to round a corner in, down to room just to get through.
static const float RADII_CM[] = {350, 230, 160, 110};

static bool leads_to(const World *world, const Driver *driver, NavPath path, RouteLeg leg)
{
    // A start with too little room leads to the nearest spot with enough, on any side of a wall.
    if (path.count < 2 || course_is_walled_off(world, driver, path.points[1])) {
        return false;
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

bool detour_find(World *world, Driver *driver, float least_cm)
{
    Vehicle *vehicle = driver->vehicle;
    RouteLeg legs[ROUTE_MOST_LEGS];
    if (driver->def->follow || route_legs(world, vehicle->slot, legs) == 0 ||
        !(course_is_walled_off(world, driver, driver->line.segments[0].to) ||
          course_is_walled_off(world, driver, vehicle->spot))) {
        return false;
    }
    for (size_t i = 0; i < sizeof RADII_CM / sizeof *RADII_CM; i++) {
        NavQuery query = {driver->pose.position, legs[0].end, RADII_CM[i],
                          vehicle->slot,         true,        MOST_STEPS};
        NavPath path = nav_find_path(ground_state(world)->nav, query);
        if (leads_to(world, driver, path, legs[0])) {
            if (!strays_by(path, least_cm)) {
                return false;
            }
            uint32_t count =
                path.count - 2 < MOST_DETOUR_CORNERS ? path.count - 2 : MOST_DETOUR_CORNERS;
            course_restart(world, vehicle);
            heap_store(&world->heap, &driver->tactics->detour, &path.points[1],
                       count * sizeof(Vec2));
            driver->line.count = 0; // it is out of date
            return true;
        }
    }
    return false;
}
