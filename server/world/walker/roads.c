#include "world/walker/roads.h"

#include "geometry/trig.h"
#include "world/actor/details.h"
#include "world/walker/parked.h"

// From a vehicle's centre: how near a walker holds it up, and how far its road is kept clear. Both
// hold behind it too, since it may have to back out.
static const float HOLDS_UP_CM = 1000, ROAD_LENGTH_CM = 5000;
static const float ROAD_HALF_WIDTH_CM = 170;

static Vec2 facing(const World *world, Slot vehicle)
{
    return trig_direction(world->headings.items[vehicle]);
}

// Routes are a layer above, so this reads what they show.
static bool has_somewhere_to_go(const World *world, Slot slot)
{
    Value target;
    return actor_is_active(world, slot, COMPONENT_VEHICLE) &&
           actor_is_active(world, slot, COMPONENT_ROUTE) &&
           property_get(world, slot, "route.target", &target) && target.number != NO_ACTOR;
}

Edge road_of(const World *world, Slot vehicle)
{
    Vec2 centre = actor_position(world, vehicle);
    Vec2 ahead = vec2_scale(facing(world, vehicle), ROAD_LENGTH_CM);
    return (Edge){vec2_subtract(centre, ahead), vec2_add(centre, ahead), ROAD_HALF_WIDTH_CM};
}

Slot road_find_held_up(const World *world, const Walker *walker)
{
    const Detour *detour = TABLE_FIND(&walkers_of(world)->detours, walker->slot);
    Vec2 position = actor_position(world, walker->slot);
    for (uint32_t i = 0; detour && i < BLOCK_COUNT(detour->bodies, Slot); i++) {
        Slot body = ((const Slot *)heap_at(&world->heap, detour->bodies))[i];
        if (!parked_hull(world, body)) {
            continue;
        }
        Vec2 offset = vec2_subtract(position, actor_position(world, body));
        float ahead_cm = vec2_dot(offset, facing(world, body));
        if (fabsf(ahead_cm) < HOLDS_UP_CM &&
            edge_distance(road_of(world, body), position) < actor_at(world, walker->slot)->radius &&
            has_somewhere_to_go(world, body)) {
            return body;
        }
    }
    return NO_SLOT;
}

bool road_has_passed(const World *world, ActorId vehicle, Vec2 spot)
{
    Slot slot = actor_resolve(world, vehicle);
    if (slot == NO_SLOT) {
        return true;
    }
    Motion motion = world->motions.items[slot];
    bool drives_on = vec2_dot(motion.velocity, facing(world, slot)) > 0;
    return vec2_dot(vec2_subtract(spot, motion.position), facing(world, slot)) < 0 &&
           (drives_on || !has_somewhere_to_go(world, slot));
}
