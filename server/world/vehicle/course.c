// Builds a vehicle's line, from its route or from its leader's trail.
//
// A trail is the corners that the leader has steered by, and not where its wheels went. Followers
// steer by the same corners and so take the same path, where following its tracks would have each
// cut a corner a little more than the one before.

#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/route/route.h"
#include "world/vehicle/driver.h"
#include "world/walker/reach.h"

enum {
    // When a trail is full, its older half goes. Until someone follows it, it is kept short.
    MOST_CORNERS_FOLLOWED = 8192,
    MOST_CORNERS_UNFOLLOWED = 256,
    // After so long in a queue for a point that another keeps, it has come as near as it can.
    QUEUE_ARRIVAL_TICKS = 10 * TICKS_PER_SECOND,
    BLOCKED_TICKS = TICKS_PER_SECOND,
};

// Nearer than this, two corners are one.
static const float SAME_CORNER_CM = 150;
// How far beyond its reach a vehicle may pass a point: the width of the circle that it turns in.
static const float TURNING_CIRCLE_CM = 1100;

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
}

// A corner is moved in from the world's edge to where a vehicle can get.
static bool extend(const World *world, Driver *driver, Vec2 to)
{
    Box reachable = box_grow(world_bounds(world), -CHASSIS_REACH_CM - 5);
    return line_extend(&driver->line, box_clamp(reachable, to), driver->pose.position);
}

static void extend_by_legs(const World *world, Driver *driver, const RouteLeg *legs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!extend(world, driver, legs[i].end)) {
            return;
        }
    }
}

static Reach reach_of(const RouteLeg *leg)
{
    return (Reach){leg->end, leg->reach, leg->point == NO_ACTOR ? NO_SLOT : id_slot(leg->point)};
}

static bool is_walled_off(const World *world, const Driver *driver, Vec2 point)
{
    return reach_is_walled_off(world, driver->vehicle->slot, driver->pose.position, point,
                               &vehicles_of(world)->edges);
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
    if (vehicle->leg != 0 && vehicle->leg != legs[0].number) {
        course_restart(world, vehicle);
    } else if (vehicle->next_leg != 0 && vehicle->next_leg != next_leg) {
        claims_give_up(vehicle); // it was for another way
    }
    vehicle->leg = legs[0].number;
    vehicle->next_leg = next_leg;
    vehicle->resting_at = (Vec2){0, 0};
    // It does not turn round for a point that it starts within reach of.
    Vec2 point = legs[0].end;
    if (reach_holds(world, vehicle->slot, vehicle->corner, reach_of(legs),
                    &vehicles_of(world)->edges)) {
        legs[0].end = vehicle->corner;
    }
    line_begin(&driver->line, vehicle->corner, driver->pose);
    extend_by_legs(world, driver, legs, count);
    // It does not round a corner on the wrong side of a wall, but drives on for the point itself.
    if (count > 1 && line_is_passed(&driver->line, 0, driver->pose.position) &&
        is_walled_off(world, driver, point)) {
        line_begin(&driver->line, vehicle->corner, driver->pose);
        extend_by_legs(world, driver, legs, 1);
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
    RouteLeg legs[ROUTE_MOST_LEGS];
    uint32_t count = route_legs(world, head->slot, legs);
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
    if (driver->is_driving) {
        (driver->def->follow ? line_from_trail : line_from_route)(world, driver);
    }
    if (driver->line.count == 0) {
        driver->stop_cm = 0;
    }
    if (vehicle->parking != PARKING_NONE) {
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
        if (other->gap_cm < QUEUE_SPACING_CM && rests_at(other->driver->vehicle, point)) {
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

static void report_if_blocked(World *world, const Driver *driver, const RouteLeg *leg)
{
    if (driver->vehicle->standing_ticks == BLOCKED_TICKS) {
        event_emit_naming(world, EVENT_BLOCKED, driver->vehicle->slot, reach_of(leg).point);
    }
}

// Whether it has passed the end of its first leg, or has stopped at the end of its only one, and is
// at the point. If it has missed the point or is kept from it, this restarts or reports it.
static bool has_arrived(World *world, Driver *driver, const RouteLeg *leg, bool stops,
                        bool is_passed)
{
    const LineSegment *segment = &driver->line.segments[0];
    Vec2 position = driver->pose.position;
    float off_cm = vec2_distance(position, segment->to) - leg->reach;
    bool is_at_end = vec2_dot(vec2_subtract(segment->to, position), segment->direction) < 5;
    bool stands = driver->vehicle->speed == 0;
    bool is_queueing = stops && is_queueing_for(driver, segment->to);
    bool is_done = stops ? stands && (is_at_end || off_cm <= 0) : is_passed;
    if (is_done && off_cm > TURNING_CIRCLE_CM) {
        course_restart(world, driver->vehicle); // the point has moved, and the line with it
        return false;
    }
    is_done |= is_queueing && off_cm <= crowd_cm(world, segment->to);
    bool is_held = stands && (is_at_end || driver->clear_cm < 2 * STAND_OFF_CM);
    if (!is_done && !is_held) {
        return false;
    }
    // The line ends short of a point that is beyond the world's edge.
    bool is_outside = vec2_distance(segment->to, leg->end) > leg->reach + TURNING_CIRCLE_CM;
    if ((is_done && is_outside) || is_walled_off(world, driver, leg->end)) {
        report_if_blocked(world, driver, leg);
        return false;
    }
    return is_done;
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
    if (driver->def->follow) {
        if (is_passed) {
            advance_on_trail(world, driver);
        }
    } else if ((is_passed || vehicle->speed == 0) && vehicle->parking != PARKING_DONE &&
               actor_is_active(world, vehicle->slot, COMPONENT_ROUTE)) {
        advance_on_route(world, driver, is_passed);
    }
}
