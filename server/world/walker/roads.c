#include "world/walker/roads.h"

#include "geometry/trig.h"
#include "world/actor/details.h"
#include "world/walker/parked.h"

// From a vehicle's centre: how far ahead a walker holds it up, and how far its road is kept clear.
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

Edge road_ahead_of(const World *world, Slot vehicle)
{
    Vec2 centre = actor_position(world, vehicle);
    return (Edge){centre, vec2_add_scaled(centre, facing(world, vehicle), ROAD_LENGTH_CM),
                  ROAD_HALF_WIDTH_CM};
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
        if (ahead_cm > 0 && ahead_cm < HOLDS_UP_CM &&
            edge_distance(road_ahead_of(world, body), position) <
                actor_at(world, walker->slot)->radius &&
            has_somewhere_to_go(world, body)) {
            return body;
        }
    }
    return NO_SLOT;
}

bool road_has_passed(const World *world, ActorId vehicle, Vec2 spot)
{
    Slot slot = actor_resolve(world, vehicle);
    return slot == NO_SLOT ||
           vec2_dot(vec2_subtract(spot, actor_position(world, slot)), facing(world, slot)) < 0;
}
