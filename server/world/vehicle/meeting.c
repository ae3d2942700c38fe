// Keeping right. Two vehicles whose lines run along each other in opposite directions each steer to
// the right of theirs until they have passed, so that most meetings never come to a stand.

#include "world/vehicle/driver.h"

enum {
    // It thinks again this often, since each thought costs a plan or two.
    DECISION_TICKS = 5
};

const float MEETING_OFFSETS_CM[MEETING_OFFSET_COUNT] = {300, 150};
static const float OPPOSITE_COSINE = -0.95f;
// Lines that are farther apart are lanes of their own.
static const float ONE_LANE_CM = 280;

static bool is_oncoming(const Driver *driver, const Driver *other)
{
    const LineSegment *own = &driver->line.segments[0];
    const Pose lane = {own->from, own->direction};
    float tail_cm = segment_progress_cm(own, driver->pose.position) - 2 * CHASSIS_HALF_LENGTH_CM;
    for (uint32_t i = 0; i < other->line.count && i < 2 && other->stop_cm > 0; i++) {
        const LineSegment *theirs = &other->line.segments[i];
        if (vec2_dot(own->direction, theirs->direction) > OPPOSITE_COSINE) {
            continue;
        }
        Vec2 far = pose_to_local(lane, i == 0 ? other->vehicle->spot : theirs->from);
        Vec2 near = pose_to_local(lane, theirs->to);
        float from_cm = float_max(near.x, tail_cm), to_cm = float_min(far.x, own->length_cm);
        if (from_cm < to_cm) {
            float share = ((from_cm + to_cm) / 2 - near.x) / (far.x - near.x);
            if (fabsf(vec2_lerp(near, far, share).y) < ONE_LANE_CM) {
                return true;
            }
        }
    }
    return false;
}

bool meeting_is_due(const Driver *driver)
{
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        if (is_oncoming(driver, driver->neighbours.items[i].driver)) {
            return true;
        }
    }
    return false;
}

// The claim was for the old plan, and it may be too fast to give that up.
static bool can_keep_claim(const Driver *driver, const Plan *plan)
{
    uint32_t owned = plan_index(plan, driver->vehicle->claim_cm);
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *neighbour = &driver->neighbours.items[i];
        const Driver *other = neighbour->driver;
        if (neighbour->ahead_cm < INFINITY || claims_lead_cm(other, driver) < INFINITY) {
            continue;
        }
        PoseSet theirs = ((PoseSet)2 << plan_index(&other->plan, other->vehicle->claim_cm)) - 1;
        for (uint32_t j = 1; j <= owned; j++) {
            if (theirs & plan_touching(&other->plan, plan->poses[j], CONFLICT_HALF_SIZE,
                                       CONFLICT_REACH_CM)) {
                return false;
            }
        }
    }
    return true;
}

// What comes after its next corner makes no difference.
static bool has_room(World *world, const Driver *driver, const Plan *plan)
{
    const LineSegment *segment = &driver->line.segments[0];
    float sight_cm =
        segment->length_cm - segment_progress_cm(segment, driver->pose.position) - QUEUE_SPACING_CM;
    Pose last = plan->poses[plan_index(plan, sight_cm)];
    Vec2 on_line = vec2_add_scaled(segment->from, segment->direction,
                                   segment_progress_cm(segment, last.position));
    return vec2_equal(chassis_keep_within(last, world_bounds(world)), last.position) &&
           !reach_is_walled_off(world, driver->vehicle->slot, last.position, on_line,
                                &vehicles_of(world)->edges) &&
           sensors_clear_cm(world, driver->vehicle->slot, plan, sight_cm, NULL) > sight_cm;
}

static bool shift_to(World *world, Driver *driver, float offset_cm)
{
    Line line = driver->line;
    line.keep_right_cm = offset_cm;
    Plan plan;
    plan_make(&plan, &line, driver->pose, driver->max_speed, driver->plan.length_cm);
    if (!can_keep_claim(driver, &plan) || (offset_cm > 0 && !has_room(world, driver, &plan))) {
        return false;
    }
    // Others decide in this same tick, and must see where it now means to go.
    driver->tactics->keep_right_cm = driver->line.keep_right_cm = offset_cm;
    driver->plan = plan;
    return true;
}

void meeting_update(World *world, Driver *driver)
{
    if ((world->tick + driver->vehicle->slot) % DECISION_TICKS != 0 || !driver->def->give_way ||
        driver->plan.count == 1 || driver->line.count == 0 || driver->tactics->arcs.size > 0 ||
        driver->vehicle->parking != PARKING_NONE) {
        return;
    }
    const float now_cm = driver->tactics->keep_right_cm;
    bool meets = meeting_is_due(driver);
    if (meets && now_cm > 0 &&
        (driver->clear_cm == INFINITY || has_room(world, driver, &driver->plan))) {
        return;
    }
    for (size_t i = 0; meets && i < MEETING_OFFSET_COUNT; i++) {
        if (shift_to(world, driver, MEETING_OFFSETS_CM[i])) {
            return;
        }
    }
    if (now_cm > 0) {
        shift_to(world, driver, 0);
    }
}
