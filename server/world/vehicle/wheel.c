// A vehicle under a player's steering. It has no line and asks for nothing. Its plan is where the
// present steer would take it, and it claims all of that, so the others give way by their usual
// rules. It drops corners behind it for its followers.

#include "world/vehicle/wheel.h"

#include "geometry/trig.h"
#include "motion/driving.h"
#include "world/attachment/attachments.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"

// Longer than the others claim ahead, so that it has asked first for a crossing that both come to.
static const float PLAN_SECONDS = 3, PLAN_SPARE_CM = 300;
static const float ARC_CM = 150, STRAIGHT_STEER = 0.02f;
// Its followers are spared the to and fro of reversing, unless it backs farther than the second.
static const float CORNER_SPACING_CM = 300, LONGEST_SHUNT_CM = 1500;

static Steer steer_of(const World *world, const Driver *driver)
{
    const Seat *seat = seat_of(world, driver->vehicle->slot);
    const Player *player = player_find(world, seat->player);
    return player && actor_is_active(world, seat->herder, COMPONENT_HERDER) ? player->steer
                                                                            : (Steer){0};
}

void wheel_plan(const World *world, Driver *driver)
{
    const Steer steer = steer_of(world, driver);
    Chassis chassis = driver_chassis(world, driver);
    const float way = chassis.speed < 0 ? -1 : 1;
    const float length_cm = fabsf(chassis.speed) * PLAN_SECONDS + PLAN_SPARE_CM;
    Manoeuvre ahead = {0};
    Pose pose = driver->pose;
    for (float left_cm = length_cm; left_cm > 0 && chassis.speed != 0;) {
        float wheel = driving_controls(chassis, steer, driver->max_speed).steer;
        bool is_last = fabsf(wheel) < STRAIGHT_STEER || ahead.count + 1 == MANOEUVRE_MOST_ARCS;
        Arc arc = {.curvature_per_cm = is_last ? 0 : chassis_curvature(wheel),
                   .length_cm = way * (is_last ? left_cm : float_min(left_cm, ARC_CM))};
        ahead.arcs[ahead.count++] = arc;
        left_cm -= fabsf(arc.length_cm);
        chassis_roll(&pose, arc.curvature_per_cm, arc.length_cm);
        chassis.heading = trig_heading(pose.facing);
    }
    plan_make_after(&driver->plan, &ahead, NULL, driver->pose, driver->max_speed, length_cm);
}

void wheel_decide(const World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    vehicle->claim_cm = driver->plan.length_cm;
    vehicle->waiting_since = 0;
    vehicle->controls =
        driving_controls(driver_chassis(world, driver), steer_of(world, driver), driver->max_speed);
}

// A client knows just where such a vehicle is, so it can predict a crash with it.
static bool stands(const World *world, const Driver *other)
{
    Slot slot = other->vehicle->slot;
    return vec2_equal(world->motions.items[slot].velocity, (Vec2){0, 0}) &&
           attachment_parent(world, slot) == NO_SLOT;
}

static Barriers gather_barriers(World *world, const Driver *driver)
{
    Edges *edges = &vehicles_of(world)->edges;
    float reach_cm = driving_reach(driver->vehicle->speed, driver->max_speed, 1);
    Box box = box_around(driver->pose.position, (Vec2){reach_cm, reach_cm});
    Barriers barriers = ground_barriers(world_ground(world), box, driver->vehicle->slot, edges);
    assert(barriers.edge_count == edges->count);
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        if (stands(world, other->driver) && other->distance_cm < reach_cm + CHASSIS_REACH_CM) {
            driving_append_sides(other->driver->pose, edges);
        }
    }
    return (Barriers){barriers.world_size, edges->items, edges->count};
}

static const Driver *find_scraped(const World *world, const Driver *driver)
{
    const Vec2 half = vec2_add(CHASSIS_HALF_SIZE, (Vec2){DRIVING_SKIN_CM, DRIVING_SKIN_CM});
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Driver *other = driver->neighbours.items[i].driver;
        if (stands(world, other) && chassis_touches(driver->pose, other->pose, half)) {
            return other;
        }
    }
    return NULL;
}

static void drop_corner(World *world, const Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    Vec2 last = pose_to_local(driver->pose, vehicle->corner);
    bool goes_on = !driver->tactics->is_reversing && last.x < 0;
    if (vec2_length(last) > (goes_on ? CORNER_SPACING_CM : LONGEST_SHUNT_CM)) {
        vehicle->spot = driver->pose.position;
        course_restart(world, vehicle);
    }
}

void wheel_move(World *world, Driver *driver)
{
    Barriers barriers = gather_barriers(world, driver);
    Chassis from = driver_chassis(world, driver);
    Chassis to = driving_step(from, steer_of(world, driver), driver->max_speed, &barriers);
    contacts_take_step(world, driver, from, to);
    if (!driver->struck && !vec2_equal(driver->pose.position, from.motion.position)) {
        driver->struck = find_scraped(world, driver);
    }
    drop_corner(world, driver);
}
