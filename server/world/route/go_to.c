#include "world/route/go_to.h"

#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/ground/world_ground.h"
#include "world/route/route.h"
#include "world/walker/reach.h"
#include "world/walker/walker.h"

void go_to_start(World *world, Route *route, ActorId target, Vec2 spot)
{
    legs_keep(world, route, 0);
    route->request = REQUEST_NONE;
    GoTo *go_to = TABLE_ENSURE(&routes_of(world)->go_tos, route->slot);
    // A script may give the same order on every tick, and a vehicle starts afresh for a new leg.
    bool is_same = go_to->leg != 0 && go_to->target == target && vec2_equal(go_to->spot, spot);
    if (!is_same) {
        *go_to = (GoTo){route->slot, ++route->legs_made, target, spot, 0, false};
    }
    legs_announce(world, route);
}

void go_to_end(World *world, Slot slot)
{
    if (TABLE_FIND(&routes_of(world)->go_tos, slot)) {
        TABLE_REMOVE(&routes_of(world)->go_tos, slot);
        legs_announce(world, route_at(world, slot));
    }
}

// A vehicle says that it has arrived only once it has stopped, which it never does behind a body
// that keeps moving.
static bool has_caught_up(World *world, Slot slot, Slot target)
{
    RouteLeg legs[ROUTE_MOST_LEGS];
    return target != NO_SLOT && actor_is_body(world, target) &&
           actor_has(world, slot, COMPONENT_VEHICLE) && route_legs(world, slot, legs) > 0 &&
           reach_holds(world, slot, actor_position(world, slot),
                       (Reach){legs->end, legs->reach, target}, &ground_state(world)->edges);
}

// Whether it is over, which it has then reported.
static bool advance(World *world, const GoTo *go_to)
{
    Slot target = actor_resolve(world, go_to->target);
    if (go_to->target != NO_ACTOR && (target == NO_SLOT || actor_at(world, target)->doom)) {
        event_emit_naming(world, EVENT_BLOCKED, go_to->slot, NO_SLOT);
        return true;
    }
    if (go_to->has_arrived || walker_state(world, go_to->slot) == WALK_ARRIVED ||
        has_caught_up(world, go_to->slot, target)) {
        event_emit_naming(world, EVENT_ARRIVE, go_to->slot, target);
        return true;
    }
    legs_aim_at_go_to(world, go_to);
    return false;
}

void go_tos_advance(World *world)
{
    Routes *routes = routes_of(world);
    for (uint32_t i = 0; i < routes->go_tos.count;) {
        const GoTo go_to = routes->go_tos.items[i];
        if (!actor_is_live(world, go_to.slot) || !advance(world, &go_to)) {
            i++;
            continue;
        }
        go_to_end(world, go_to.slot);
        // Others that come to a spot arrive by joining those that stand there.
        if (go_to.target == NO_ACTOR) {
            walker_stand(world, go_to.slot, legs_go_to_place(&go_to));
        } else if (actor_resolve(world, go_to.target) != NO_SLOT &&
                   !actor_is_body(world, id_slot(go_to.target))) {
            walker_stand(world, go_to.slot, go_to.target);
        }
    }
}

const StateRule GO_TO_RULES[] = {
    {RULE_LENGTHS(GoTo, spot)},
    {RULE_FLAG(GoTo, has_arrived)},
    {0},
};
