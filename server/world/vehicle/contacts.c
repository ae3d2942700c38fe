// Vehicles are solid. They move one after another, each against where the others are by then, so no
// two come to overlap. One that strikes another stops there, or glances off it. A herder, who
// yields to no other body, is kept out of the rectangle here too.

#include "geometry/trig.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

// Two that have crashed must part by twice this before they can crash again.
static const float PARTED_CM = 25;

// The gap that a crash leaves, which is more than rounding can close.
static const float SKIN_CM = 0.4f;
// A step is checked in parts no longer than this, so that it leaps no corner.
static const float PART_CM = 40;
// It glances off a side that it meets at under 30 degrees, and turns along it by so much a tick.
static const float GLANCING_SINE = 0.5f, GLANCING_TURN = 0.25f;

// Braking keeps it clear of edges. This holds when one has come too suddenly for that.
bool contacts_meet_edge(World *world, Slot slot, Pose from, Pose to)
{
    Box box =
        box_grow(box_include((Box){from.position, from.position}, to.position), CHASSIS_REACH_CM);
    Barriers barriers = ground_barriers(world_ground(world), box, slot, &vehicles_of(world)->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        if (chassis_is_blocked(from, to, barriers.edges[i])) {
            return true;
        }
    }
    // Neither end of a long step need be the nearer to an edge that it leaps.
    Motion step = step_between(from.position, to.position);
    return barriers.edge_count > 0 &&
           !vec2_equal(edge_slide(step, 0, &barriers).velocity, step.velocity);
}

static Pose pose_of(Chassis chassis)
{
    return (Pose){chassis.motion.position, trig_direction(chassis.heading)};
}

// The vehicle that it would touch there. One that it is touching already lets it go.
static const Driver *find_touched(const Driver *driver, Pose pose)
{
    const Vec2 with_skin = vec2_add(CHASSIS_HALF_SIZE, (Vec2){SKIN_CM / 2, SKIN_CM / 2});
    const float near_cm = 2 * CHASSIS_REACH_CM;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Driver *other = driver->neighbours.items[i].driver;
        if (vec2_distance_squared(pose.position, other->pose.position) > near_cm * near_cm ||
            other->root == driver->root || !chassis_touches(pose, other->pose, with_skin)) {
            continue;
        }
        if (!chassis_touches(driver->pose, other->pose, with_skin) ||
            (chassis_touches(pose, other->pose, CHASSIS_HALF_SIZE) &&
             !chassis_touches(driver->pose, other->pose, CHASSIS_HALF_SIZE))) {
            return other;
        }
    }
    return NULL;
}

static Chassis part_of_step(Chassis from, Chassis to, float share)
{
    to.motion = (Motion){vec2_lerp(from.motion.position, to.motion.position, share),
                         vec2_scale(to.motion.velocity, share)};
    to.heading =
        trig_wrap_degrees(from.heading + share * trig_wrap_degrees(to.heading - from.heading));
    return to;
}

// Cuts a step short of the first vehicle that it would touch, and returns that one.
static const Driver *cut_short(const Driver *driver, Chassis from, Chassis *to)
{
    const int parts = 1 + (int)(fabsf(to->speed) * TICK_SECONDS / PART_CM), halvings = 8;
    const Driver *struck = NULL;
    float clear = 0, blocked = 0;
    for (int part = 1; part <= parts && !struck; part++) {
        clear = blocked;
        blocked = (float)part / (float)parts;
        struck =
            find_touched(driver, pose_of(part == parts ? *to : part_of_step(from, *to, blocked)));
    }
    for (int i = 0; struck && i < halvings; i++) {
        float share = (clear + blocked) / 2;
        *(find_touched(driver, pose_of(part_of_step(from, *to, share))) ? &blocked : &clear) =
            share;
    }
    *to = struck ? part_of_step(from, *to, clear) : *to;
    return struck;
}

// Of the four directions of their sides, the one in which two rectangles are farthest apart. It
// points toward the first.
static Vec2 contact_normal(Pose own, Pose other)
{
    const Vec2 axes[] = {own.facing, vec2_perp(own.facing), other.facing, vec2_perp(other.facing)};
    Vec2 apart = vec2_subtract(own.position, other.position), normal = own.facing;
    float widest_cm = -INFINITY;
    for (int i = 0; i < 4; i++) {
        float gap_cm = fabsf(vec2_dot(apart, axes[i]));
        for (int j = 0; j < 4; j++) {
            gap_cm -= fabsf(vec2_dot(axes[i], axes[j])) *
                      (j % 2 ? CHASSIS_HALF_WIDTH_CM : CHASSIS_HALF_LENGTH_CM);
        }
        if (gap_cm > widest_cm) {
            widest_cm = gap_cm;
            normal = vec2_scale(axes[i], vec2_dot(apart, axes[i]) < 0 ? -1 : 1);
        }
    }
    return normal;
}

// The step without its part into the other's side. False if the blow is too square for that.
static bool glance_off(Chassis from, Vec2 normal, Chassis *to)
{
    Vec2 way = vec2_direction_or(to->motion.velocity, normal);
    float sine = -vec2_dot(way, normal);
    if (fabsf(sine) > GLANCING_SINE) {
        return false;
    }
    Vec2 along = vec2_add_scaled(way, normal, sine);
    float degrees = GLANCING_TURN * trig_heading(vec2_unrotate(along, way));
    // Turning swings its tail in, so it gives that much ground.
    float swing_cm = fabsf(degrees) * (float)(TRIG_PI / 180) * CHASSIS_REACH_CM + SKIN_CM;
    to->speed *= 1 - fabsf(sine);
    Vec2 step =
        vec2_add_scaled(vec2_scale(along, fabsf(to->speed) * TICK_SECONDS), normal, swing_cm);
    to->motion = (Motion){vec2_add(from.motion.position, step), vec2_scale(step, TICKS_PER_SECOND)};
    to->heading = trig_wrap_degrees(from.heading + degrees);
    return true;
}

static Chassis keep_within(const World *world, Chassis chassis)
{
    if (box_contains(box_grow(world_bounds(world), -CHASSIS_REACH_CM), chassis.motion.position)) {
        return chassis;
    }
    Vec2 within = chassis_keep_within(pose_of(chassis), world_bounds(world));
    Vec2 push = vec2_subtract(within, chassis.motion.position);
    chassis.motion =
        (Motion){within, vec2_add_scaled(chassis.motion.velocity, push, TICKS_PER_SECOND)};
    return chassis;
}

static bool is_anyone_within(const Driver *driver, float distance_cm)
{
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        Vec2 other = driver->neighbours.items[i].driver->pose.position;
        if (vec2_distance_squared(driver->pose.position, other) <= distance_cm * distance_cm) {
            return true;
        }
    }
    return false;
}

static Chassis collide(World *world, Driver *driver, Chassis from, Chassis to)
{
    float step_cm = vec2_distance(from.motion.position, to.motion.position);
    if (!is_anyone_within(driver, 2 * CHASSIS_REACH_CM + step_cm)) {
        return to;
    }
    Chassis stopped = to;
    driver->struck = cut_short(driver, from, &stopped);
    if (!driver->struck) {
        return to;
    }
    if (glance_off(from, contact_normal(pose_of(stopped), driver->struck->pose), &to)) {
        to = keep_within(world, to);
        if (!cut_short(driver, from, &to)) {
            return to;
        }
    }
    // It keeps only what speed the other has in its own direction.
    Vec2 way = vec2_scale(driver->pose.facing, stopped.speed < 0 ? -1 : 1);
    float kept = vec2_dot(world->motions.items[driver->struck->vehicle->slot].velocity, way);
    stopped.speed = copysignf(float_clamp(kept, 0, fabsf(stopped.speed)), stopped.speed);
    return stopped;
}

void contacts_move(World *world, Driver *driver)
{
    Chassis from = driver_chassis(world, driver);
    contacts_take_step(world, driver, from,
                       chassis_step(from, driver->vehicle->controls, driver->max_speed));
}

void contacts_take_step(World *world, Driver *driver, Chassis from, Chassis to)
{
    Vehicle *vehicle = driver->vehicle;
    const Slot slot = vehicle->slot;
    const bool sets_out = to.speed != 0 || !vec2_equal(to.motion.position, from.motion.position);
    if (sets_out) {
        to = collide(world, driver, from, keep_within(world, to));
        Pose pose = pose_of(to);
        if (contacts_meet_edge(world, slot, driver->pose, pose)) {
            to = (Chassis){.motion = from.motion, .heading = from.heading};
        } else {
            driver->pose = pose;
        }
    }
    if (driver->struck) {
        tactics_end(world, driver->tactics); // its arcs were from elsewhere
    }
    world->motions.items[slot] = to.motion;
    world->headings.items[slot] = to.heading;
    vehicle->speed = fabsf(to.speed);
    driver->tactics->was_stopped = sets_out && to.speed == 0;
    driver->tactics->is_reversing = to.speed < 0;
}

void contacts_note_crash(World *world, Slot first, Slot second)
{
    world->totals.crashes++;
    event_emit_naming(world, EVENT_CRASH, first, second);
    event_play_sound(world, first, "crash");
}

static bool is_listed(const ActorId *ids, uint32_t count, ActorId id)
{
    for (uint32_t i = 0; i < count; i++) {
        if (ids[i] == id) {
            return true;
        }
    }
    return false;
}

void contacts_report_crashes(World *world, const Driver *driver)
{
    const Vec2 parted = vec2_add(CHASSIS_HALF_SIZE, (Vec2){PARTED_CM, PARTED_CM});
    Vehicle *vehicle = driver->vehicle;
    ActorId *wrecks = NULL;
    uint32_t count = 0, known = BLOCK_COUNT(vehicle->wrecks, ActorId);
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Driver *other = driver->neighbours.items[i].driver;
        bool have_met = driver->struck == other || other->struck == driver;
        if (other->vehicle->slot < vehicle->slot || other->root == driver->root ||
            !(have_met || chassis_touches(driver->pose, other->pose, parted))) {
            continue;
        }
        ActorId id = actor_id(world, other->vehicle->slot);
        if (known == 0 || !is_listed(heap_at(&world->heap, vehicle->wrecks), known, id)) {
            if (!have_met && !chassis_touches(driver->pose, other->pose, CHASSIS_HALF_SIZE)) {
                continue;
            }
            contacts_note_crash(world, vehicle->slot, other->vehicle->slot);
        }
        wrecks = wrecks ? wrecks : ARENA_NEW(&world->scratch, ActorId, driver->neighbours.count);
        wrecks[count++] = id;
    }
    if (wrecks) {
        heap_store(&world->heap, &vehicle->wrecks, wrecks, count * sizeof *wrecks);
    } else if (known > 0) {
        heap_free(&world->heap, &vehicle->wrecks);
    }
}

// The shortest move, in the vehicle's frame, that takes a ball out of the rectangle.
static Vec2 separation(Vec2 local, float radius)
{
    Vec2 outside =
        vec2_subtract(local, box_clamp(box_around((Vec2){0, 0}, CHASSIS_HALF_SIZE), local));
    float gap_cm = vec2_length(outside);
    if (gap_cm > 0) {
        return vec2_scale(outside, float_max(0, radius - gap_cm) / gap_cm);
    }
    return (Vec2){0, copysignf(CHASSIS_HALF_WIDTH_CM + radius, local.y) - local.y};
}

static void keep_out(World *world, Slot herder, Slot vehicle)
{
    Motion *motion = &world->motions.items[herder];
    float radius = actor_at(world, herder)->radius;
    Pose pose = {actor_position(world, vehicle), trig_direction(world->headings.items[vehicle])};
    Vec2 out = vec2_rotate(separation(pose_to_local(pose, motion->position), radius), pose.facing);
    if (vec2_equal(out, (Vec2){0, 0})) {
        return;
    }
    // The push must not take the herder through a wall, so it slides like any step.
    Ball ball = {{motion->position, vec2_scale(out, TICKS_PER_SECOND)}, radius, herder};
    motion->position = ground_slide(world_ground(world), ball, &vehicles_of(world)->edges).position;
    Vec2 normal = vec2_direction_or(out, pose.facing);
    motion->velocity = vec2_add_scaled(motion->velocity, normal,
                                       -float_min(0, vec2_dot(motion->velocity, normal)));
}

void contacts_stop_herders(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    uint32_t count;
    const Player *players = players_list(world, &count);
    for (uint32_t i = 0; i < count && vehicles->rows.count > 0; i++) {
        Slot herder = actor_resolve(world, players[i].herder);
        if (herder == NO_SLOT || actor_is_carried(world, herder)) {
            continue;
        }
        vehicles->found.count = 0;
        bodies_in_circle(world, actor_position(world, herder),
                         CHASSIS_REACH_CM + actor_at(world, herder)->radius, &vehicles->found);
        for (uint32_t j = 0; j < vehicles->found.count; j++) {
            Slot slot = vehicles->found.items[j];
            if (actor_has(world, slot, COMPONENT_VEHICLE) &&
                attachment_parent(world, slot) != herder) {
                keep_out(world, herder, slot);
            }
        }
    }
}
