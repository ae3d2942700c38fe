// Builds a vehicle's line, from its route or from its leader's trail.
//
// A trail is the corners that the leader has steered by, and not where its wheels went. Followers
// steer by the same corners and so take the same path, where following its tracks would have each
// cut a corner a little more than the one before.

#include "world/actor/lookup.h"
#include "world/route/route.h"
#include "world/vehicle/wheel.h"
#include "world/walker/reach.h"

enum {
    // When a trail is full, its older half goes. Until someone follows it, it is kept short.
    MOST_CORNERS_FOLLOWED = 8192,
    MOST_CORNERS_UNFOLLOWED = 256,
    // After so long in a queue for a point that another keeps, it has come as near as it can.
    QUEUE_ARRIVAL_TICKS = 10 * TICKS_PER_SECOND,
};

// Nearer than this, two corners are one.
static const float SAME_CORNER_CM = 150;
// A point that it has missed by more than the circle that it turns in has moved.
static const float TURNING_CIRCLE_CM = 1100;
// A line's corners stay this far inside the world's edge.
static const float EDGE_MARGIN_CM = CHASSIS_REACH_CM + 5;

static Vehicle *find_vehicle(const World *world, ActorId id)
{
    Slot slot = id == NO_ACTOR ? NO_SLOT : actor_resolve(world, id);
    bool is_live = slot != NO_SLOT && actor_is_live(world, slot);
    return is_live ? TABLE_FIND(&vehicles_of(world)->rows, slot) : NULL;
}

static bool is_follower(const World *world, const Vehicle *vehicle)
{
    return actor_def(world, vehicle->slot)->vehicle.follow != NULL;
}

static void turn_corner(World *world, Vehicle *vehicle, Vec2 corner)
{
    vehicle->corner = vehicle->spot = corner;
    tactics_of(world, vehicle->slot)->keep_right_cm = 0;
    uint32_t count = BLOCK_COUNT(vehicle->trail, Vec2);
    Vec2 *trail = count > 0 ? heap_at(&world->heap, vehicle->trail) : NULL;
    if (trail &&
        (is_follower(world, vehicle) || vec2_distance(trail[count - 1], corner) < SAME_CORNER_CM)) {
        return;
    }
    if (trail &&
        count >= (vehicle->is_followed ? MOST_CORNERS_FOLLOWED : MOST_CORNERS_UNFOLLOWED)) {
        uint32_t dropped = count / 2;
        count -= dropped;
        memmove(trail, &trail[dropped], count * sizeof *trail);
        vehicle->trail_dropped += dropped;
    }
    heap_resize(&world->heap, &vehicle->trail, (count + 1) * sizeof corner);
    ((Vec2 *)heap_at(&world->heap, vehicle->trail))[count] = corner;
}

void course_restart(World *world, Vehicle *vehicle)
{
    if (vehicle->trail.size > 0) {
        turn_corner(world, vehicle, vehicle->spot);
    }
    turn_corner(world, vehicle, actor_position(world, vehicle->slot));
    claims_give_up(vehicle);
    vehicle->parking = PARKING_NONE;
    vehicle->resting_at = (Vec2){0, 0};
    Tactics *tactics = tactics_of(world, vehicle->slot);
    tactics_end(world, tactics);
    heap_free(&world->heap, &tactics->detour);
    tactics->pause_ticks = 0;
    tactics->keep_right_cm = 0;
    tactics->must_reach = false;
}

// A corner is moved in from the world's edge to where a vehicle can get.
static bool extend_to_point(const World *world, Driver *driver, Vec2 to, float reach_cm)
{
    Box reachable = box_grow(world_bounds(world), -EDGE_MARGIN_CM);
    return line_extend(&driver->line, box_clamp(reachable, to), float_max(reach_cm, LEAST_REACH_CM),
                       driver->pose.position);
}

static bool extend(const World *world, Driver *driver, Vec2 to)
{
    return extend_to_point(world, driver, to, SAME_CORNER_CM);
}

static bool extend_by_detour(const World *world, Driver *driver, Block detour)
{
    for (uint32_t i = 0; i < BLOCK_COUNT(detour, Vec2); i++) {
        if (!extend(world, driver, ((const Vec2 *)heap_at(&world->heap, detour))[i])) {
            return false;
        }
    }
    return true;
}

static void extend_by_legs(const World *world, Driver *driver, const RouteLeg *legs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!extend_to_point(world, driver, legs[i].end, legs[i].reach)) {
            return;
        }
    }
}

static Reach reach_of(const RouteLeg *leg)
{
    return (Reach){leg->end, leg->reach, leg->point == NO_ACTOR ? NO_SLOT : id_slot(leg->point)};
}

bool course_is_walled_off(const World *world, const Driver *driver, Vec2 point)
{
    return reach_is_walled_off(world, driver->vehicle->slot, driver->pose.position, point,
                               &vehicles_of(world)->edges);
}

// Whether even full lock would take it round the point, and never within its reach.
static bool is_in_turning_circle(Pose pose, Vec2 point, float reach_cm)
{
    Vec2 local = pose_to_local(pose, point);
    Vec2 pivot = {-CHASSIS_WHEELBASE_CM / 2, copysignf(1 / CHASSIS_TIGHTEST_PER_CM, local.y)};
    return vec2_distance(local, pivot) < vec2_length(pivot) - reach_cm;
}

static void line_from_route(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    RouteLeg legs[ROUTE_MOST_LEGS];
    uint32_t count = route_legs(world, vehicle->slot, legs);
    if (count == 0) {
        return;
    }
    uint32_t next_leg = count > 1 ? legs[1].number : 0;
    Tactics *tactics = driver->tactics;
    bool sets_out = vehicle->leg != legs[0].number;
    if (vehicle->leg != 0 && sets_out) {
        alleys_give_up(tactics);
        course_restart(world, vehicle);
    } else if (vehicle->next_leg != 0 && vehicle->next_leg != next_leg) {
        claims_give_up(vehicle); // it was for another way
    }
    vehicle->leg = legs[0].number;
    vehicle->next_leg = next_leg;
    vehicle->resting_at = (Vec2){0, 0};
    // It does not turn round for a point that it starts within reach of.
    if (reach_holds(world, vehicle->slot, vehicle->corner, reach_of(legs),
                    &vehicles_of(world)->edges) &&
        !tactics->must_reach) {
        legs[0].end = vehicle->corner;
    } else if (sets_out) {
        tactics->must_reach = is_in_turning_circle(driver->pose, legs[0].end, legs[0].reach);
    }
    line_begin(&driver->line, vehicle->corner, driver->pose);
    if (extend_by_detour(world, driver, tactics->detour)) {
        extend_by_legs(world, driver, legs, tactics->must_reach ? 1 : count);
    }
    if (!actor_is_active(world, vehicle->slot, COMPONENT_ROUTE)) {
        driver->stop_cm = 0;
    }
}

// A leader may come into play later than its follower, or come again.
static bool find_leader(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    if (find_vehicle(world, vehicle->leader)) {
        return true;
    }
    Slot slot = lookup_one(world, driver->def->follow);
    if (slot == NO_SLOT || slot == vehicle->slot || !find_vehicle(world, actor_id(world, slot))) {
        return false;
    }
    vehicle->leader = vehicle->guide = actor_id(world, slot);
    vehicle->guide_corner = 0;
    find_vehicle(world, vehicle->leader)->is_followed = true;
    course_restart(world, vehicle);
    return true;
}

// The line goes on past the head of the convoy, so that a follower sees a crossing whole.
static void extend_along_head(World *world, Driver *driver, const Vehicle *head, uint32_t corner)
{
    const Vec2 *trail = heap_at(&world->heap, head->trail);
    uint32_t first = corner > head->trail_dropped ? corner - head->trail_dropped : 0;
    for (uint32_t i = first; i < BLOCK_COUNT(head->trail, Vec2); i++) {
        if (!extend(world, driver, trail[i])) {
            return;
        }
    }
    const Line *line = &driver->line;
    Vec2 end = line->count > 0 ? line->segments[line->count - 1].to : driver->pose.position;
    driver->leader_cm = line->ahead_cm + vec2_distance(end, head->spot);
    if (head->parking != PARKING_NONE) {
        driver->stop_cm = driver->leader_cm - QUEUE_SPACING_CM;
    }
    if (!extend_by_detour(world, driver, tactics_of(world, head->slot)->detour)) {
        return;
    }
    RouteLeg legs[ROUTE_MOST_LEGS];
    uint32_t count = seat_of(world, head->slot) ? 0 : route_legs(world, head->slot, legs);
    if (count > 0) {
        extend_by_legs(world, driver, legs, count);
    } else if (vec2_distance(end, head->spot) > SAME_CORNER_CM) {
        extend(world, driver, head->spot);
    }
}

static void line_from_trail(World *world, Driver *driver)
{
    const Vehicle *vehicle = driver->vehicle;
    if (!find_leader(world, driver)) {
        return;
    }
    line_begin(&driver->line, vehicle->corner, driver->pose);
    const Vehicle *guide = find_vehicle(world, vehicle->guide);
    for (; guide && is_follower(world, guide); guide = find_vehicle(world, guide->leader)) {
        if (!extend(world, driver, *(const Vec2 *)heap_at(&world->heap, guide->trail))) {
            return;
        }
    }
    if (guide) {
        extend_along_head(world, driver, guide, vehicle->guide_corner);
    }
}

void course_build_line(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    driver->stop_cm = driver->leader_cm = INFINITY;
    line_begin(&driver->line, vehicle->corner, driver->pose);
    if (driver->is_driving && !driver->is_steered) {
        (driver->def->follow ? line_from_trail : line_from_route)(world, driver);
    }
    if (driver->line.count == 0) {
        driver->stop_cm = 0;
    }
    driver->line.keep_right_cm = driver->tactics->keep_right_cm;
    if (vehicle->parking != PARKING_NONE) {
        driver->line.keep_right_cm = 0;
        driver->line.offset_cm = SHOULDER_CM;
        driver->stop_cm = float_min(driver->stop_cm, vehicle->parking_cm);
    }
}

static void advance_on_trail(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    Vehicle *guide = find_vehicle(world, vehicle->guide);
    assert(guide); // or it would have no line
    uint32_t corner = vehicle->guide_corner;
    corner = corner > guide->trail_dropped ? corner : guide->trail_dropped;
    if (is_follower(world, guide)) {
        if (!find_vehicle(world, guide->leader)) {
            return;
        }
        vehicle->guide = guide->leader;
    } else if (corner < guide->trail_dropped + BLOCK_COUNT(guide->trail, Vec2)) {
        vehicle->guide_corner = corner + 1;
    } else {
        return;
    }
    turn_corner(world, vehicle, driver->line.segments[0].to);
}

static bool rests_at(const Vehicle *vehicle, Vec2 point)
{
    return vec2_distance(vehicle->resting_at, point) < CHASSIS_HALF_LENGTH_CM;
}

static bool is_queueing_for(const Driver *driver, Vec2 point)
{
    if (driver->vehicle->standing_ticks < QUEUE_ARRIVAL_TICKS) {
        return false;
    }
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        if ((other->gap_cm < QUEUE_SPACING_CM || driver->tactics->must_reach) &&
            rests_at(other->driver->vehicle, point)) {
            return true;
        }
    }
    return false;
}

// How far beyond a point's reach the vehicles that rest there, and one more, count as being there.
static float crowd_cm(const World *world, Vec2 point)
{
    const Vehicles *vehicles = vehicles_of(world);
    uint32_t count = 1;
    for (uint32_t i = 0; i < vehicles->rows.count; i++) {
        count += rests_at(&vehicles->rows.items[i], point);
    }
    const float radius = QUEUE_SPACING_CM / 2;
    return reach_crowd_cm((float)count * radius * radius, true);
}

bool course_is_queueing_behind(const World *world, const Driver *driver, const Driver *other)
{
    const Line *line = &driver->line;
    if (driver->def->follow) {
        ActorId id = actor_id(world, other->vehicle->slot);
        return other->vehicle->parking == PARKING_NONE &&
               (id == driver->vehicle->leader || id == driver->vehicle->guide);
    }
    return line->count > 0 && rests_at(other->vehicle, line->segments[line->count - 1].to);
}

const Driver *course_find_occupant(const Driver *driver, const LineSegment *segment)
{
    float too_near_cm = CHASSIS_HALF_WIDTH_CM - segment->reach_cm;
    for (uint32_t i = 0; i < driver->neighbours.count && too_near_cm > 0; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        if (!other->is_overlapping &&
            chassis_touches_ball(other->driver->pose, segment->to, too_near_cm)) {
            return other->driver;
        }
    }
    return NULL;
}

bool course_needs_manoeuvre(const Driver *driver)
{
    const LineSegment *segment = &driver->line.segments[0];
    return driver->tactics->must_reach && driver->manoeuvre.count == 0 &&
           vec2_distance(driver->pose.position, segment->to) <
               segment->reach_cm + TURNING_CIRCLE_CM;
}

Slot course_goal(const World *world, const Driver *driver)
{
    RouteLeg legs[ROUTE_MOST_LEGS];
    bool has_legs = !driver->def->follow && route_legs(world, driver->vehicle->slot, legs) > 0;
    ActorId goal = has_legs ? legs[0].point : driver->vehicle->leader;
    return goal == NO_ACTOR ? NO_SLOT : actor_resolve(world, goal);
}

// Whether it is near enough to the end of its first leg: driving through, or stopped at its last.
static bool is_near_enough(const World *world, const Driver *driver, bool stops, bool is_passed)
{
    const LineSegment *segment = &driver->line.segments[0];
    const Tactics *tactics = driver->tactics;
    float off_cm = vec2_distance(driver->pose.position, segment->to) - segment->reach_cm;
    if (stops) {
        return (driver->vehicle->speed == 0 && off_cm <= 0) ||
               (is_queueing_for(driver, segment->to) && off_cm <= crowd_cm(world, segment->to));
    }
    float leeway_cm = driver->manoeuvre.count > 0 ? tactics->leeway_cm : CORNER_LEEWAY_CM;
    return off_cm <= (is_passed && !tactics->must_reach ? leeway_cm : 0);
}

static bool is_out_of_bounds(const World *world, const RouteLeg *leg)
{
    return vec2_distance(box_clamp(world_bounds(world), leg->end), leg->end) > leg->reach;
}

// If it has come to the end of its first leg and is not at the point, it must go back for that.
static bool has_arrived(World *world, Driver *driver, const RouteLeg *leg, bool stops,
                        bool is_passed)
{
    if (is_near_enough(world, driver, stops, is_passed) && !is_out_of_bounds(world, leg) &&
        !course_is_walled_off(world, driver, leg->end)) {
        return true;
    }
    const LineSegment *segment = &driver->line.segments[0];
    Vec2 position = driver->pose.position;
    bool stands = driver->vehicle->speed == 0;
    bool is_at_end = segment_progress_cm(segment, position) > segment->length_cm - 5;
    if (driver->tactics->arcs.size > 0 ||
        !(stops || driver->tactics->must_reach ? stands && is_at_end : is_passed)) {
        return false;
    }
    if (vec2_distance(position, segment->to) > segment->reach_cm + TURNING_CIRCLE_CM) {
        course_restart(world, driver->vehicle);
    } else {
        driver->tactics->must_reach = true;
    }
    return false;
}

static void advance_on_detour(World *world, Driver *driver)
{
    Block *detour = &driver->tactics->detour;
    Vec2 *corners = heap_at(&world->heap, *detour);
    size_t size = detour->size - sizeof *corners;
    memmove(corners, &corners[1], size);
    heap_resize(&world->heap, detour, size);
    turn_corner(world, driver->vehicle, driver->line.segments[0].to);
}

static void advance_on_route(World *world, Driver *driver, bool is_passed)
{
    Vehicle *vehicle = driver->vehicle;
    RouteLeg legs[ROUTE_MOST_LEGS];
    uint32_t count = route_legs(world, vehicle->slot, legs);
    if (count == 0 || !has_arrived(world, driver, legs, count == 1, is_passed)) {
        return;
    }
    Vec2 position = driver->pose.position, end = driver->line.segments[0].to;
    if (count > 1) {
        vehicle->leg = legs[1].number;
        vehicle->next_leg = count > 2 ? legs[2].number : 0;
    } else {
        vehicle->leg = vehicle->next_leg = 0;
        vehicle->resting_at = end;
        end = vec2_distance(position, end) < SAME_CORNER_CM ? end : position;
    }
    driver->tactics->must_reach = false;
    alleys_give_up(driver->tactics);
    turn_corner(world, vehicle, end);
    route_note_arrival(world, vehicle->slot);
}

void course_advance(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    if (driver->line.count == 0) {
        vehicle->spot = driver->pose.position;
        return;
    }
    const LineSegment *segment = &driver->line.segments[0];
    float progress_cm = segment_progress_cm(segment, driver->pose.position);
    vehicle->spot = vec2_add_scaled(segment->from, segment->direction,
                                    float_clamp(progress_cm, 0, segment->length_cm));
    bool is_passed = line_is_passed(&driver->line, 0, driver->pose.position);
    bool manoeuvres = driver->manoeuvre.count > 0;
    bool is_done = manoeuvres
                       ? line_is_done(&driver->line, 0, driver->pose.position, PASSING_LEEWAY_CM)
                       : is_passed;
    if (driver->def->follow || driver->tactics->detour.size > 0) {
        if (is_done && (driver->def->follow || !course_is_walled_off(world, driver, segment->to))) {
            (driver->def->follow ? advance_on_trail : advance_on_detour)(world, driver);
        }
    } else if ((is_done || vehicle->speed == 0) && vehicle->parking != PARKING_DONE &&
               actor_is_active(world, vehicle->slot, COMPONENT_ROUTE)) {
        advance_on_route(world, driver, is_passed);
    }
}
