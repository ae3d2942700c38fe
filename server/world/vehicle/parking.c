// Pulling over. An empty vehicle drives on until it comes to a straight with a clear shoulder, and
// then steers by a line 4 m to the right until it stands. To drive on it just takes up its own line
// again: the claims treat that as any other merge.

#include "world/vehicle/driver.h"

// Far enough to be straight again on the shoulder.
static const float PULL_OVER_CM = 2000;
// Corners are kept clear by so much.
static const float RUN_OUT_CM = 700;

static bool is_on_a_plan(const Driver *driver, Pose pose, Vec2 half_size)
{
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Plan *plan = &driver->neighbours.items[i].driver->plan;
        if (plan_gap_cm(plan, pose, half_size) < INFINITY) {
            return true;
        }
    }
    return false;
}

static bool shoulder_is_clear(World *world, const Driver *driver, float distance_cm)
{
    Line line = driver->line;
    line.offset_cm = SHOULDER_CM;
    Plan plan;
    // It looks a little farther than it will go, so as to have room to pull out again.
    plan_make(&plan, &line, driver->pose, driver->max_speed, distance_cm + RUN_OUT_CM);
    Pose lane = {line.segments[0].from, line.segments[0].direction};
    for (uint32_t i = 0; i < plan.count; i++) {
        Pose pose = plan.poses[i];
        if (pose_to_local(lane, pose.position).y < SHOULDER_CM / 2) {
            continue;
        }
        // Only what is on the shoulder counts, and not the traffic in the lane that it is leaving.
        Vec2 spot = {pose_to_local(lane, pose.position).x, SHOULDER_CM};
        pose = (Pose){vec2_add(lane.position, vec2_rotate(spot, lane.facing)), lane.facing};
        if (!vec2_equal(chassis_keep_within(pose, world_bounds(world)), pose.position) ||
            is_on_a_plan(driver, pose, CONFLICT_HALF_SIZE)) {
            return false;
        }
    }
    return sensors_clear_cm(world, driver->vehicle->slot, &plan, INFINITY, NULL) == INFINITY;
}

static void look_for_parking(World *world, Driver *driver)
{
    const LineSegment *segment = &driver->line.segments[0];
    Pose lane = {segment->from, segment->direction};
    Vehicle *vehicle = driver->vehicle;
    float distance_cm = float_max(PULL_OVER_CM, chassis_stopping_cm(vehicle->speed));
    bool runs_straight = fabsf(pose_to_local(lane, driver->pose.position).y) < 60 &&
                         vec2_dot(lane.facing, driver->pose.facing) > 0.99f;
    if (runs_straight &&
        line_straight_cm(&driver->line, driver->pose.position) >= distance_cm + RUN_OUT_CM &&
        shoulder_is_clear(world, driver, distance_cm)) {
        vehicle->parking = PARKING_PULLING_OVER;
        vehicle->parking_cm = distance_cm;
    }
}

// A road is known only by its traffic, so the spot can turn out to be on one.
static bool has_parked_in_the_way(const Driver *driver)
{
    return driver->vehicle->parking == PARKING_DONE &&
           is_on_a_plan(driver, driver->pose, PASSING_HALF_SIZE);
}

void parking_update(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    if (driver->line.count == 0 || driver->tactics->arcs.size > 0) {
        return;
    }
    if (vehicle->parking == PARKING_NONE) {
        if (vehicle->is_empty && driver->stop_cm > 0) {
            look_for_parking(world, driver);
        }
    } else if (!vehicle->is_empty || has_parked_in_the_way(driver)) {
        vehicle->parking = PARKING_NONE;
        claims_give_up(vehicle);
    } else if (vehicle->speed == 0 && vehicle->parking_cm < STAND_OFF_CM) {
        vehicle->parking = PARKING_DONE;
        vehicle->parking_cm = 0;
    }
}
