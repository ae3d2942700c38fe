// The behaviour tree: a sequence of small tasks that each read what the driver has sensed and write
// the controls. A later one overrides an earlier.

#include "world/vehicle/driver.h"

// At rest a vehicle that gives way brakes only for what is this near, so that queues close up.
static const float RESTING_RANGE_CM = 800;

// 1 for a vehicle on the spot, falling evenly to 0 at the range.
static float nearness(const Neighbour *other, float range_cm)
{
    return float_max(0, 1 - other->distance_cm / range_cm);
}

// The faster it goes, the longer its lookahead. Out of a corner that would make it run wider than
// the plan that others rely on, so there the lookahead grows only by degrees.
static float lookahead_speed(const Driver *driver)
{
    const float settled_cm = 1200;
    float past_cm = segment_progress_cm(&driver->line.segments[0], driver->pose.position);
    float most = LINE_CORNER_SPEED + float_max(0, past_cm - settled_cm);
    return float_min(driver->vehicle->speed, driver->def->give_way ? most : INFINITY);
}

// Follows the line, which lies on the shoulder for a vehicle that is pulling over. Otherwise it
// also steers away from the nearest vehicle at its side.
static void steer(const Driver *driver, Controls *controls)
{
    if (driver->line.count > 0) {
        controls->steer =
            chassis_steer(line_pursue(&driver->line, 0, driver->pose, lookahead_speed(driver)));
    }
    if (driver->vehicle->parking != PARKING_NONE) {
        return;
    }
    float away = 0;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        float strength = nearness(other, driver->def->sensor_range);
        if (fabsf(other->local.y) > fabsf(other->local.x) && strength > fabsf(away)) {
            away = other->local.y > 0 ? -strength : strength;
        }
    }
    controls->steer = float_clamp(controls->steer + away * driver->def->steer_modifier, -1, 1);
}

static void throttle(const Driver *driver, Controls *controls)
{
    controls->throttle = driver->vehicle->speed < driver->max_speed ? driver->def->throttle : 0;
}

static float braking_range_cm(const Driver *driver)
{
    float range_cm = driver->def->sensor_range;
    if (!driver->def->give_way || range_cm <= RESTING_RANGE_CM ||
        driver->vehicle->speed >= driver->max_speed) {
        return range_cm;
    }
    return RESTING_RANGE_CM +
           (range_cm - RESTING_RANGE_CM) * driver->vehicle->speed / driver->max_speed;
}

// Brakes for the nearest vehicle within 45 degrees of straight ahead.
static void brake(const Driver *driver, Controls *controls)
{
    float range_cm = braking_range_cm(driver), strength = 0;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        if (other->local.x > 0 && other->local.x >= fabsf(other->local.y) &&
            (other->is_on_path || !driver->def->give_way)) {
            strength = float_max(strength, nearness(other, range_cm));
        }
    }
    controls->brake = float_min(1, strength * driver->def->brake_modifier);
    controls->throttle = strength > 0.5f ? 0 : controls->throttle;
}

// How far it may go before it has to stand.
static float free_run_cm(const Driver *driver)
{
    float run_cm = float_min(driver->stop_cm, driver->clear_cm - STAND_OFF_CM);
    if (!driver->def->give_way) {
        // Only the brake task keeps such a follower off its leader, but it stays on the trail.
        bool is_at_end = driver->plan.ends && (!driver->def->follow || driver->plan.count == 1);
        run_cm = driver->leader_cm < STAND_OFF_CM ? 0 : run_cm;
        return is_at_end ? float_min(run_cm, driver->plan.length_cm) : run_cm;
    }
    const float length_cm = 2 * CHASSIS_HALF_LENGTH_CM;
    run_cm = driver->manoeuvre.count > 0 ? run_cm : float_min(run_cm, driver->alley_cm);
    float gap_cm = driver->leader_cm - length_cm;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        gap_cm = float_min(gap_cm, float_min(other->gap_cm, other->ahead_cm - length_cm));
    }
    return float_min(float_min(run_cm, driver->vehicle->claim_cm), gap_cm - STAND_OFF_CM);
}

// Keeps to the lowest of the speeds that corners, its claim and what is in its way allow.
static void cap_speed(const Driver *driver, Controls *controls)
{
    float speed = driver->vehicle->speed;
    float cap = chassis_speed_within(free_run_cm(driver), 0);
    if (driver->manoeuvre.count > 0) {
        float end_cm = float_min(manoeuvre_cusp_cm(&driver->manoeuvre), driver->plan.length_cm);
        cap = float_min(cap, float_min(LINE_CORNER_SPEED, chassis_speed_within(end_cm, 0)));
    } else if (driver->line.count > 0) {
        cap = float_min(cap, line_corner_speed(&driver->line, driver->pose));
    }
    if (speed > 0 && driver->tactics->is_reversing != manoeuvre_reverses(&driver->manoeuvre)) {
        cap = 0; // it has to stand to change gear
    }
    if (speed > driver->max_speed) {
        cap = float_min(cap, driver->max_speed);
    }
    *controls = chassis_cap_speed(*controls, speed, cap);
    // It holds the brake for as long as it is held up.
    if (cap == 0 && (speed > 0 || driver->plan.count > 1)) {
        *controls = (Controls){.brake = 1, .steer = controls->steer};
    }
}

// Sets the gear, and the steer that turns it in this tick by just what the arcs do.
static void follow_arcs(const Driver *driver, Controls *controls)
{
    Manoeuvre rest = driver->manoeuvre;
    float way = manoeuvre_reverses(&rest) ? -1 : 1;
    controls->throttle = controls->throttle > 0 ? way * controls->throttle : 0;
    float speed = chassis_next_speed(way * driver->vehicle->speed, driver->max_speed, *controls);
    Arc arc = manoeuvre_take(&rest, fabsf(speed) * TICK_SECONDS);
    controls->steer = float_clamp(chassis_steer(arc.curvature_per_cm), -1, 1);
}

Controls tasks_run(const Driver *driver)
{
    Controls controls = {0};
    if (driver->manoeuvre.count > 0) {
        throttle(driver, &controls);
        if (!driver->def->give_way && !manoeuvre_reverses(&driver->manoeuvre)) {
            brake(driver, &controls);
        }
        cap_speed(driver, &controls);
        follow_arcs(driver, &controls);
        return controls;
    }
    steer(driver, &controls);
    throttle(driver, &controls);
    brake(driver, &controls);
    cap_speed(driver, &controls);
    return controls;
}
