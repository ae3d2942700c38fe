// What happens when something does touch a vehicle. Another vehicle has crashed, which is reported
// and no more. A herder, who yields to no other body, is kept out of the rectangle here.

#include "geometry/trig.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

// Two that have crashed must part by twice this before they can crash again.
static const float PARTED_CM = 10;

static bool ride_together(const World *world, const Driver *a, const Driver *b)
{
    return attachment_parent(world, a->vehicle->slot) == b->vehicle->slot ||
           attachment_parent(world, b->vehicle->slot) == a->vehicle->slot;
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
        if (other->vehicle->slot < vehicle->slot ||
            !chassis_touches(driver->pose, other->pose, parted) ||
            ride_together(world, driver, other)) {
            continue;
        }
        ActorId id = actor_id(world, other->vehicle->slot);
        if (known == 0 || !is_listed(heap_at(&world->heap, vehicle->wrecks), known, id)) {
            if (!chassis_touches(driver->pose, other->pose, CHASSIS_HALF_SIZE)) {
                continue;
            }
            world->totals.crashes++;
            event_emit_naming(world, EVENT_CRASH, vehicle->slot, other->vehicle->slot);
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
