#include "world/route/legs.h"

#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/route/route.h"
#include "world/walker/walker.h"

// How near a go_to must come to a spot, or to the rim of a body. A vehicle stops short of a body.
static const float GO_TO_REACH_CM = 50;
static const float VEHICLE_REACH_CM = 600;

static bool any_ends_at(const Leg *legs, uint32_t count, ActorId point)
{
    for (uint32_t i = 0; i < count; i++) {
        if (legs[i].point == point) {
            return true;
        }
    }
    return false;
}

bool legs_claim(const World *world, const Route *route, ActorId point)
{
    return any_ends_at(legs_of(world, route), legs_count(route), point);
}

static bool only_sends_on(ActionList actions)
{
    const Action *only = actions.count == 1 ? &actions.items[0] : NULL;
    return only && only->verb == VERB_GO_NEXT && ticks_from_seconds(only->delay) == 0 &&
           !only->has_actors && !only->tag && !only->spawned_by;
}

void legs_add(World *world, Route *route, uint32_t stop)
{
    assert(!route->is_there);
    TABLE_REMOVE(&routes_of(world)->go_tos, route->slot);
    PointKey key = circuit_stops(world, route->circuit)[stop].key;
    Slot point = point_find(world, key);
    const ControlPointDef *def = &actor_def(world, point)->control_point;
    Leg leg = {.point = actor_id(world, point),
               .key = key,
               .stop = stop,
               .number = ++route->legs_made,
               .reach = def->reach,
               .is_through = only_sends_on(def->actions)};
    // On a short loop a vehicle's legs come back to a point. It takes one seat all the same.
    if (!legs_claim(world, route, leg.point)) {
        point_count_claims(world, point, 1, 0);
    }
    uint32_t count = legs_count(route);
    assert(count < ROUTE_MOST_LEGS);
    heap_resize(&world->heap, &route->legs, (count + 1) * sizeof leg);
    legs_of(world, route)[count] = leg;
}

static void remove_leg(World *world, Route *route, uint32_t index)
{
    assert(index < legs_count(route));
    Leg *legs = legs_of(world, route);
    uint32_t count = legs_count(route) - 1;
    ActorId point = legs[index].point;
    memmove(&legs[index], &legs[index + 1], (count - index) * sizeof *legs);
    heap_resize(&world->heap, &route->legs, count * sizeof *legs);
    if (!legs_claim(world, route, point)) {
        point_count_claims(world, actor_resolve(world, point), -!route->is_there, -route->is_there);
    }
    if (index == 0) {
        route->is_there = route->has_arrived = false;
    }
}

void legs_keep(World *world, Route *route, uint32_t count)
{
    while (legs_count(route) > count) {
        remove_leg(world, route, legs_count(route) - 1);
    }
}

void legs_complete_first(World *world, Route *route)
{
    if (legs_count(route) > 1) {
        remove_leg(world, route, 0);
        return;
    }
    route->is_there = true;
    route->has_arrived = false;
    point_count_claims(world, actor_resolve(world, legs_of(world, route)->point), -1, 1);
}

static const StateRule LEG_RULES[] = {
    {RULE_ID(Leg, point)},
    {RULE_LENGTHS(Leg, reach)},
    {0},
};

const StateRule ROUTE_RULES[] = {
    {RULE_BLOCK(Route, legs, Leg, ROUTE_MOST_LEGS, LEG_RULES)},
    {RULE_WHOLE(Route, order.retry_ticks, 0, LAST_TICK)},
    {RULE_WHOLE(Route, order.type, 0, ORDER_CUSTOM)},
    {RULE_WHOLE(Route, order.bypass, 0, BYPASS_BOTH)},
    {RULE_FLAG(Route, order.looped)},
    {RULE_WHOLE(Route, order.priority, 0, PRIORITY_ALWAYS)},
    {RULE_LENGTHS(Route, order.origin)},
    {RULE_WHOLE(Route, status, 0, STATUS_FAILED)},
    {RULE_FLAG(Route, is_there)},
    {RULE_FLAG(Route, has_arrived)},
    {RULE_WHOLE(Route, is_asking, 0, 0)},
    {0},
};

bool legs_restore(World *world, const Route *route)
{
    uint32_t count = legs_count(route);
    const Leg *legs = legs_of(world, route);
    for (uint32_t i = 0; i < count; i++) {
        if (!any_ends_at(legs, i, legs[i].point) &&
            !point_restore_claim(world, actor_resolve(world, legs[i].point), route->is_there)) {
            return false;
        }
    }
    return route->is_there ? count == 1 && !route->has_arrived : count > 0 || !route->has_arrived;
}

void legs_aim_walker(World *world, const Route *route)
{
    const Leg *leg = legs_of(world, route);
    Slot point = actor_resolve(world, leg->point);
    if (point != NO_SLOT) {
        walker_go(world, route->slot, actor_position(world, point), leg->reach, leg->point);
    }
}

// False if its target has gone.
static bool go_to_leg(const World *world, const GoTo *go_to, RouteLeg *leg)
{
    *leg = (RouteLeg){go_to->leg, go_to->target, go_to->spot, GO_TO_REACH_CM};
    Slot target = actor_resolve(world, go_to->target);
    if (target == NO_SLOT) {
        return go_to->target == NO_ACTOR;
    }
    leg->end = actor_position(world, target);
    if (actor_has(world, target, COMPONENT_CONTROL_POINT)) {
        leg->reach = actor_def(world, target)->control_point.reach;
    } else if (actor_is_body(world, target)) {
        bool has_vehicle = actor_has(world, go_to->slot, COMPONENT_VEHICLE) ||
                           actor_has(world, target, COMPONENT_VEHICLE);
        leg->reach = actor_at(world, go_to->slot)->radius + actor_at(world, target)->radius +
                     (has_vehicle ? VEHICLE_REACH_CM : GO_TO_REACH_CM);
    }
    return true;
}

ActorId legs_go_to_place(const GoTo *go_to)
{
    Slot bits = id_slot(hash_bytes(0, &go_to->spot, sizeof go_to->spot));
    return go_to->target != NO_ACTOR ? go_to->target : id_make(bits | 1, 0);
}

void legs_aim_at_go_to(World *world, const GoTo *go_to)
{
    RouteLeg leg;
    if (go_to_leg(world, go_to, &leg)) {
        walker_go(world, go_to->slot, leg.end, leg.reach, legs_go_to_place(go_to));
    }
}

void legs_announce(World *world, const Route *route)
{
    const GoTo *go_to = TABLE_FIND(&routes_of(world)->go_tos, route->slot);
    if (go_to) {
        legs_aim_at_go_to(world, go_to);
        property_show(world, route->slot, "route.target", value_number((double)go_to->target));
        return;
    }
    ActorId point = legs_count(route) > 0 ? legs_of(world, route)->point : NO_ACTOR;
    ActorId target = route->is_there ? NO_ACTOR : point;
    if (target == NO_ACTOR) {
        walker_stand(world, route->slot, point);
    } else {
        legs_aim_walker(world, route);
    }
    property_show(world, route->slot, "route.target", value_number((double)target));
}

uint32_t route_legs(const World *world, Slot slot, RouteLeg legs[ROUTE_MOST_LEGS])
{
    const GoTo *go_to = TABLE_FIND(&routes_of(world)->go_tos, slot);
    if (go_to) {
        return go_to_leg(world, go_to, legs);
    }
    const Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    uint32_t count = route && !route->is_there ? legs_count(route) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Leg *leg = &legs_of(world, route)[i];
        Slot point = actor_resolve(world, leg->point);
        if (point == NO_SLOT) {
            return i;
        }
        legs[i] = (RouteLeg){leg->number, leg->point, actor_position(world, point), leg->reach};
    }
    return count;
}

void route_note_arrival(World *world, Slot slot)
{
    GoTo *go_to = TABLE_FIND(&routes_of(world)->go_tos, slot);
    if (go_to) {
        go_to->has_arrived = true;
    }
    Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (route && legs_count(route) > 0 && !route->is_there) {
        route->has_arrived = true;
    }
}
