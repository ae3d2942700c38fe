#include "world/route/journey.h"

#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/ground/world_ground.h"
#include "world/route/route.h"

// An order works on a copy, since its script may add routes and so move their rows.
static OrderQuery open_query(World *world, Slot slot, ActorId here)
{
    Route *route = route_at(world, slot);
    route->is_asking = true;
    return (OrderQuery){world,          slot,           route->order, route->random,
                        route->circuit, route->current, here};
}

static Route *close_query(const OrderQuery *query)
{
    Route *route = route_at(query->world, query->actor);
    route->is_asking = false;
    route->order = query->order;
    route->random = query->random;
    route->circuit = query->circuit;
    return route;
}

void journey_set_order(World *world, Slot slot, const OrderDef *def)
{
    Route *route = route_at(world, slot);
    if (def) {
        if (ORDER_KINDS[route->order.type]->release) {
            ORDER_KINDS[route->order.type]->release(world, slot);
        }
        route->order = order_from_def(world, def);
        route->status = STATUS_OPEN;
    }
    route->order.origin = actor_position(world, slot);
    const OrderKind *kind = ORDER_KINDS[route->order.type];
    if (kind->initialize && route->status != STATUS_FAILED) {
        OrderQuery query = open_query(world, slot, NO_ACTOR);
        bool succeeded = kind->initialize(&query, def);
        close_query(&query)->status = succeeded ? STATUS_OPEN : STATUS_FAILED;
    }
}

// The order's next choice is to follow on from this leg.
static void go_on_from(const World *world, Route *route, const Leg *leg)
{
    route->current = circuit_find(world, route->circuit, leg->key, leg->stop);
}

static void change_points(World *world, Route *route, NameList names)
{
    CircuitId old = route->circuit;
    route->circuit = circuit_take(world, names);
    if (legs_count(route) > 0) {
        go_on_from(world, route, &legs_of(world, route)[legs_count(route) - 1]);
    } else if (route->current != NO_STOP) {
        PointKey key = circuit_stops(world, old)[route->current].key;
        route->current = circuit_find(world, route->circuit, key, route->current);
    }
    circuit_release(world, old);
}

static bool redirects(const OverrideDef *override)
{
    return override->order || override->has_points;
}

// The part of an override that bears on the next choice.
static void redirect(World *world, Slot slot, const OverrideDef *override)
{
    Route *route = route_at(world, slot);
    if (redirects(override) && route->status != STATUS_FAILED) {
        route->status = STATUS_OPEN;
    }
    if (override->has_points) {
        change_points(world, route, override->points);
    }
    // A script keeps its place on points that it can go on with. The others have none to lose.
    bool is_afresh = route->current == NO_STOP || route->order.type != ORDER_CUSTOM;
    if (override->order || (override->has_points && is_afresh)) {
        journey_set_order(world, slot, override->order);
    }
}

static void change_speed(World *world, Slot slot, const OverrideDef *override)
{
    if (override->has_max_speed) {
        actor_at(world, slot)->max_speed = override->max_speed;
        actor_note_change(world, slot, CHANGE_APPEARANCE);
    }
}

// Takes back what the order was asked early.
static void keep_first_leg(World *world, Route *route)
{
    if (legs_count(route) > 1) {
        legs_keep(world, route, 1);
        go_on_from(world, route, legs_of(world, route));
    }
    if (route->status == STATUS_ENDING) {
        route->status = STATUS_OPEN;
    }
}

void journey_override(World *world, Slot slot, const OverrideDef *override)
{
    Route *route = route_at(world, slot);
    if (route->status == STATUS_FINISHED) {
        route->status = STATUS_OPEN;
        route->request = REQUEST_WALK;
    }
    if (redirects(override) && legs_count(route) > 0) {
        keep_first_leg(world, route);
        legs_of(world, route)->is_redirected = false;
    }
    change_speed(world, slot, override);
    redirect(world, slot, override);
}

// Holds the order to the rules: a point that cannot be taken is waited for.
static Answer order_ask(OrderQuery *query)
{
    if (circuit_count(query->world, query->circuit) == 0) {
        return (Answer){.verdict = VERDICT_FINISH};
    }
    Answer answer = ORDER_KINDS[query->order.type]->next(query);
    if (answer.verdict == VERDICT_GO &&
        order_judge(query, answer.stop, BYPASS_NONE) != VERDICT_GO) {
        answer.verdict = VERDICT_WAIT;
    }
    return answer;
}

// Adds the leg or notes the refusal, and reports either.
static Verdict ask(World *world, Slot slot, ActorId here)
{
    OrderQuery query = open_query(world, slot, here);
    Answer answer = order_ask(&query);
    Route *route = close_query(&query);
    if (answer.verdict == VERDICT_GO) {
        legs_keep(world, route, route->is_there ? 0 : legs_count(route));
        legs_add(world, route, answer.stop);
        route->current = answer.stop;
        ActorId point = legs_of(world, route)[legs_count(route) - 1].point;
        event_emit_naming(world, EVENT_GO, slot, id_slot(point));
    } else if (answer.verdict == VERDICT_WAIT) {
        route->asks_at = world->tick + route->order.retry_ticks;
        event_emit(world, EVENT_WAIT, slot, NO_SLOT, NULL);
    } else {
        route->status = answer.verdict == VERDICT_FINISH ? STATUS_ENDING : STATUS_FAILED;
    }
    return answer.verdict;
}

static void teleport(World *world, Slot slot)
{
    Route *route = route_at(world, slot);
    route->has_arrived = true;
    route->teleports_at = world->tick + 1;
    Vec2 spot = actor_position(world, id_slot(legs_of(world, route)->point));
    Vec2 free_spot;
    if (ground_nearest_free(world_ground(world), spot, actor_at(world, slot)->radius, slot,
                            &free_spot)) {
        spot = free_spot;
    }
    actor_teleport(world, slot, spot, world->headings.items[slot]);
}

void journey_choose(World *world, Slot slot)
{
    Route *route = route_at(world, slot);
    if (!route->is_there && legs_count(route) > 0) {
        keep_first_leg(world, route);
        legs_keep(world, route, 0);
    }
    ActorId here = route->is_there ? legs_of(world, route)->point : NO_ACTOR;
    bool sets_out = route->status == STATUS_OPEN && ask(world, slot, here) == VERDICT_GO;

    route = route_at(world, slot);
    bool teleports = sets_out && route->request == REQUEST_TELEPORT;
    if (route->status == STATUS_ENDING) {
        route->status = STATUS_FINISHED;
        event_emit(world, EVENT_FINISH, slot, NO_SLOT, NULL);
    }
    // A failed order leaves the request standing, for whichever order takes its place.
    if (sets_out || route->status == STATUS_FINISHED) {
        route->request = REQUEST_NONE;
    }
    if (teleports) {
        teleport(world, slot);
    }
    legs_announce(world, route_at(world, slot));
}

bool journey_needs_legs(const World *world, const Route *route)
{
    uint32_t count = legs_count(route);
    const Leg *legs = legs_of(world, route);
    if (!actor_has(world, route->slot, COMPONENT_VEHICLE) || count == 0 ||
        count == ROUTE_MOST_LEGS || !legs[count - 1].is_through || route->is_there ||
        route->has_arrived || route->status != STATUS_OPEN || world->tick < route->asks_at) {
        return false;
    }
    float length_cm = 0;
    Vec2 from = actor_position(world, route->slot);
    for (uint32_t i = 0; i < count; i++) {
        Slot point = actor_resolve(world, legs[i].point);
        if (point == NO_SLOT) {
            return false;
        }
        length_cm += vec2_distance(from, actor_position(world, point));
        from = actor_position(world, point);
    }
    return length_cm <= ROUTE_HORIZON_CM;
}

void journey_look_ahead(World *world, Slot slot)
{
    while (journey_needs_legs(world, route_at(world, slot))) {
        const Route *route = route_at(world, slot);
        Leg *last = &legs_of(world, route)[legs_count(route) - 1];
        ActorId point = last->point;
        if (last->is_redirected) {
            ask(world, slot, point);
        } else {
            last->is_redirected = true;
            redirect(world, slot, &actor_def(world, id_slot(point))->control_point.override);
        }
    }
}

void journey_arrive(World *world, Slot slot)
{
    Route *route = route_at(world, slot);
    Leg leg = *legs_of(world, route);
    Slot point = id_slot(leg.point);
    const ActorDef *def = actor_def(world, point);
    legs_complete_first(world, route);
    legs_announce(world, route);
    event_emit_naming(world, EVENT_ARRIVE, slot, point);

    bool stays = route->is_there;
    change_speed(world, slot, &def->control_point.override);
    if (stays) {
        if (!leg.is_redirected) {
            redirect(world, slot, &def->control_point.override);
        }
        actions_start(world, def, LIST_POINT_ACTIONS,
                      (ActionContext){actor_id(world, slot), leg.point, true});
    }
}

static bool is_lost(const World *world, const Route *route, const Leg *leg)
{
    Slot point = actor_resolve(world, leg->point);
    return route->is_there ? point == NO_SLOT : !point_is_open(world, point);
}

void journey_drop_lost_legs(World *world, Route *route)
{
    for (uint32_t i = 0; i < legs_count(route); i++) {
        Leg leg = legs_of(world, route)[i];
        if (!is_lost(world, route, &leg)) {
            continue;
        }
        if (i == 0 && !route->is_there && route->request == REQUEST_NONE) {
            route->request = REQUEST_WALK;
            route->asks_at = 0;
        }
        if (i + 1 < legs_count(route)) {
            go_on_from(world, route, &leg);
            route->status = route->status == STATUS_ENDING ? STATUS_OPEN : route->status;
        }
        legs_keep(world, route, i);
        legs_announce(world, route);
    }
}
