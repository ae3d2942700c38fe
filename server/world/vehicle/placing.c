// A scene, an action or a carrier can put one vehicle on another. Before the tick ends that counts
// as a crash, and one of the two is moved to the nearest spot with room, on its own side of every
// wall. So no view shows two that overlap, unless there is no such spot or both are carried.

#include "geometry/trig.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

enum {
    // The spots that it tries lie on rings round it.
    RINGS = 60,
    SPOTS_PER_RING = 16,
};

static const float RING_SPACING_CM = 30;
// Far enough apart for the crash to be over.
static const float ROOM_CM = 15;

// Leaves the vehicles that could touch it, were it moved so far, in `found`.
static void find_others(World *world, Slot slot, float distance_cm)
{
    SlotList *found = &vehicles_of(world)->found;
    found->count = 0;
    bodies_in_circle(world, actor_position(world, slot),
                     distance_cm + 2 * (CHASSIS_REACH_CM + 2 * ROOM_CM), found);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        Slot other = found->items[i];
        if (actor_has(world, other, COMPONENT_VEHICLE) &&
            attachment_root(world, other) != attachment_root(world, slot)) {
            found->items[kept++] = other;
        }
    }
    found->count = kept;
}

static Slot first_touched(const World *world, Pose pose, float margin_cm)
{
    const SlotList *found = &vehicles_of(world)->found;
    const Vec2 half = vec2_add(CHASSIS_HALF_SIZE, (Vec2){margin_cm, margin_cm});
    for (uint32_t i = 0; i < found->count; i++) {
        if (chassis_touches(pose, actor_pose(world, found->items[i]), half)) {
            return found->items[i];
        }
    }
    return NO_SLOT;
}

static bool has_clear_way(World *world, Slot slot, Pose from, Pose to)
{
    Edge way = {from.position, to.position, 0};
    Barriers barriers =
        ground_barriers(world_ground(world), box_grow(edge_bounds(way), CHASSIS_REACH_CM), slot,
                        &vehicles_of(world)->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        if (chassis_touches_edge(to, barriers.edges[i])) {
            return false;
        }
    }
    return !contacts_meet_edge(world, slot, from, to);
}

static bool move_clear(World *world, Slot slot)
{
    const Pose pose = actor_pose(world, slot);
    find_others(world, slot, RINGS * RING_SPACING_CM);
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int i = 0; i < SPOTS_PER_RING; i++) {
            // Of spots that are equally near, the one to its right comes first.
            Vec2 way =
                vec2_rotate(trig_direction(90 + 360.0f * (float)i / SPOTS_PER_RING), pose.facing);
            Pose spot = {vec2_add_scaled(pose.position, way, (float)ring * RING_SPACING_CM),
                         pose.facing};
            if (first_touched(world, spot, ROOM_CM) == NO_SLOT &&
                vec2_equal(chassis_keep_within(spot, world_bounds(world)), spot.position) &&
                has_clear_way(world, slot, pose, spot)) {
                actor_place(world, slot, (Motion){spot.position, {0, 0}},
                            world->headings.items[slot]);
                Vehicle *vehicle = TABLE_GET(&vehicles_of(world)->rows, slot);
                vehicle->speed = 0;
                claims_give_up(vehicle);
                tactics_end(world, tactics_of(world, slot));
                return true;
            }
        }
    }
    return false;
}

static void settle(World *world, Slot slot)
{
    for (;;) {
        find_others(world, slot, 0);
        Slot other = first_touched(world, actor_pose(world, slot), 0);
        Slot moved = actor_is_carried(world, slot) ? other : slot;
        if (other == NO_SLOT || actor_is_carried(world, moved) || !move_clear(world, moved)) {
            return;
        }
        contacts_note_crash(world, slot < other ? slot : other, slot < other ? other : slot);
    }
}

void placing_settle(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    // Of two that came together, the later gives up the spot.
    for (uint32_t row = vehicles->tactics.count; row-- > 0;) {
        Tactics *tactics = &vehicles->tactics.items[row];
        if (tactics->was_placed && actor_is_live(world, tactics->slot)) {
            settle(world, tactics->slot);
            tactics->was_placed = false;
        }
    }
}
