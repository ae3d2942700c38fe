#include "world/route/errand.h"

#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/ground/world_ground.h"
#include "world/route/route.h"
#include "world/walker/reach.h"
#include "world/walker/walker.h"

void errand_start(World *world, Route *route, ActorId target, Vec2 spot)
{
    legs_keep(world, route, 0);
    route->request = REQUEST_NONE;
    Errand *errand = TABLE_ENSURE(&routes_of(world)->errands, route->slot);
    // A script may give the same order on every tick, and a vehicle starts afresh for a new leg.
    bool is_same = errand->leg != 0 && errand->target == target && vec2_equal(errand->spot, spot);
    if (!is_same) {
        *errand = (Errand){route->slot, ++route->legs_made, target, spot, 0, false};
    }
    legs_announce(world, route);
}

void errand_end(World *world, Slot slot)
{
    if (TABLE_FIND(&routes_of(world)->errands, slot)) {
        TABLE_REMOVE(&routes_of(world)->errands, slot);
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

// Whether the errand is over, which it has then reported.
static bool advance(World *world, const Errand *errand)
{
    Slot target = actor_resolve(world, errand->target);
    if (errand->target != NO_ACTOR && (target == NO_SLOT || actor_at(world, target)->doom)) {
        event_emit_naming(world, EVENT_BLOCKED, errand->slot, NO_SLOT);
        return true;
    }
    if (errand->has_arrived || walker_state(world, errand->slot) == WALK_ARRIVED ||
        has_caught_up(world, errand->slot, target)) {
        event_emit_naming(world, EVENT_ARRIVE, errand->slot, target);
        return true;
    }
    legs_aim_at_errand(world, errand);
    return false;
}

void errands_advance(World *world)
{
    Routes *routes = routes_of(world);
    for (uint32_t i = 0; i < routes->errands.count;) {
        const Errand errand = routes->errands.items[i];
        if (!actor_is_live(world, errand.slot) || !advance(world, &errand)) {
            i++;
            continue;
        }
        errand_end(world, errand.slot);
        // Others that come to a spot arrive by joining those that stand there.
        if (errand.target == NO_ACTOR) {
            walker_stand(world, errand.slot, legs_errand_place(&errand));
        } else if (actor_resolve(world, errand.target) != NO_SLOT &&
                   !actor_is_body(world, id_slot(errand.target))) {
            walker_stand(world, errand.slot, errand.target);
        }
    }
}

const StateRule ERRAND_RULES[] = {
    {RULE_LENGTHS(Errand, spot)},
    {RULE_FLAG(Errand, has_arrived)},
    {0},
};
