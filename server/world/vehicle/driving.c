// Takes every vehicle through the steps that driver.h lists, and then moves it.

#include "geometry/trig.h"
#include "world/details.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

// Less brake than this lights no lamp.
static const float LAMP_BRAKE = 0.02f;
// A carried vehicle leaves its followers a corner this often.
static const float CARRIED_CORNER_CM = 300;

static void prepare(World *world, Driver *driver, Vehicle *vehicle)
{
    Slot slot = vehicle->slot;
    driver->vehicle = vehicle;
    driver->def = &actor_def(world, slot)->vehicle;
    driver->pose = (Pose){actor_position(world, slot), trig_direction(world->headings.items[slot])};
    driver->max_speed = actor_at(world, slot)->max_speed;
    bool is_carried = actor_is_carried(world, slot);
    driver->is_driving = actor_at(world, slot)->stage == STAGE_PLAYING && !is_carried &&
                         actor_is_active(world, slot, COMPONENT_VEHICLE);
    if (!driver->is_driving) {
        vehicle->speed = 0;
    }
    if (!is_carried && !driver->is_driving) {
        world->motions.items[slot].velocity = (Vec2){0, 0};
    }
    if (is_carried && vehicle->trail.size > 0 &&
        vec2_distance(vehicle->corner, driver->pose.position) > CARRIED_CORNER_CM) {
        course_restart(world, vehicle);
    }

    course_lay(world, driver);
    verge_bend_line(driver);
    // However soon it is to stand, it needs the way that full brakes take.
    float most_cm = float_max(driver->stop_cm, chassis_stopping_cm(vehicle->speed) / 2);
    plan_make(&driver->plan, &driver->line, driver->pose, driver->max_speed, most_cm);
}

// Braking keeps it clear of edges. This holds when one has come too suddenly for that.
static bool meets_edge(World *world, Slot slot, Pose from, Pose to)
{
    Box box =
        box_grow(box_include((Box){from.position, from.position}, to.position), CHASSIS_REACH_CM);
    Barriers barriers = ground_barriers(world_ground(world), box, slot, &vehicles_of(world)->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        if (chassis_is_barred(from, to, barriers.edges[i])) {
            return true;
        }
    }
    // Neither end of a long step need be the nearer to an edge that it leaps.
    Motion step = step_between(from.position, to.position);
    return barriers.edge_count > 0 &&
           !vec2_equal(edge_slide(step, 0, &barriers).velocity, step.velocity);
}

static void move(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    Slot slot = vehicle->slot;
    vehicle->speed = chassis_next_speed(vehicle->speed, driver->max_speed, vehicle->controls);
    world->motions.items[slot].velocity = (Vec2){0, 0};
    if (vehicle->speed == 0) {
        return;
    }
    Pose pose = driver->pose;
    float step_cm = vehicle->speed * TICK_SECONDS;
    // The step is taken from the origin, so that the velocity is as exact far from it as near.
    Pose step = {.facing = pose.facing};
    float turn = chassis_roll(&step, chassis_curvature(vehicle->controls.steer), step_cm);
    Pose next = {vec2_add(pose.position, step.position), step.facing};
    Vec2 within = chassis_keep_within(next, world_bounds(world));
    step.position = vec2_add(step.position, vec2_subtract(within, next.position));
    next.position = within;
    if (meets_edge(world, slot, pose, next)) {
        vehicle->speed = 0;
        return;
    }
    driver->pose = next;
    world->motions.items[slot] = (Motion){within, vec2_scale(step.position, TICKS_PER_SECOND)};
    world->headings.items[slot] =
        trig_wrap_degrees(world->headings.items[slot] + turn * (float)(180 / TRIG_PI));
    vehicle->claim_cm = float_max(0, vehicle->claim_cm - step_cm);
    vehicle->parking_cm = float_max(0, vehicle->parking_cm - step_cm);
}

static void show_brake_lights(World *world, Vehicle *vehicle)
{
    bool is_braking = vehicle->controls.brake > LAMP_BRAKE;
    if (is_braking != vehicle->shows_braking) {
        vehicle->shows_braking = is_braking;
        property_show(world, vehicle->slot, "vehicle.braking", value_boolean(is_braking));
    }
}

// Nothing here runs an action or a script, so no row comes or goes under the drivers' pointers.
void driving_tick(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    const uint32_t count = vehicles->rows.count;
    if (count == 0) {
        return;
    }
    if (vehicles->drivers.count < count) {
        ARRAY_RESIZE(&vehicles->drivers, count);
    }
    Driver *drivers = vehicles->drivers.items;
    vehicles->largest_radius = bodies_largest_radius(world);
    for (uint32_t i = 0; i < count; i++) {
        prepare(world, &drivers[i], &vehicles->rows.items[i]);
    }
    senses_list_plans(world);
    for (uint32_t i = 0; i < count; i++) {
        senses_look(world, &drivers[i]);
    }
    for (Driver *driver = drivers; driver < &drivers[count]; driver++) {
        claims_ask(world, driver);
        driver->vehicle->controls = driver->is_driving ? tasks_run(driver) : (Controls){0};
        verge_consider(world, driver);
    }
    for (Driver *driver = drivers; driver < &drivers[count]; driver++) {
        Vehicle *vehicle = driver->vehicle;
        if (driver->is_driving) {
            move(world, driver);
        }
        uint32_t stood = vehicle->standing_ticks;
        vehicle->standing_ticks = vehicle->speed > 0 ? 0 : stood + (stood < UINT32_MAX);
        course_advance(world, driver);
        show_brake_lights(world, vehicle);
    }
    for (uint32_t i = 0; i < count; i++) {
        contacts_report_crashes(world, &drivers[i]);
    }
}
