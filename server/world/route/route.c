// The route component: when each route arrives and chooses, and the verbs that send it on.
//
// Who gets a point's last seat must not depend on the order of timers or of rows. So an actor's own
// `go_next` only notes a request, and once in a tick, after motion, all arrivals are acted on and
// then all requests are granted, the oldest actor first.

#include "world/route/route.h"
#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/lookup.h"
#include "world/flock/bodies.h"
#include "world/route/go_to.h"
#include "world/route/journey.h"
#include "world/state/symbols.h"
#include "world/walker/walker.h"

enum {
    // Arriving can send others on, who may teleport and so arrive. The rest wait for the next tick.
    MOST_ROUNDS = 4,
    MOST_INTERRUPTIONS = 64
};

static bool is_running(const World *world, Slot slot)
{
    return actor_is_live(world, slot) && actor_is_active(world, slot, COMPONENT_ROUTE);
}

static bool is_ready_to_choose(const World *world, const Route *route)
{
    return route->request != REQUEST_NONE && world->tick >= route->asks_at &&
           (route->request != REQUEST_TELEPORT || world->tick >= route->teleports_at) &&
           (route->status != STATUS_FAILED || (legs_count(route) > 0 && !route->is_there)) &&
           is_running(world, route->slot);
}

static void note_if_due(World *world, const Route *route)
{
    if (route->has_arrived || is_ready_to_choose(world, route) ||
        journey_needs_legs(world, route)) {
        ARRAY_PUSH(&routes_of(world)->due, route->slot);
    }
}

static void handle_arrival(World *world, Slot slot)
{
    Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (route) {
        journey_drop_lost_legs(world, route);
    }
    if (route && route->has_arrived && is_running(world, slot)) {
        journey_arrive(world, slot);
    }
}

static void handle_choice(World *world, Slot slot)
{
    const Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (!route || !is_running(world, slot)) {
        return;
    }
    if (is_ready_to_choose(world, route)) {
        journey_choose(world, slot);
    }
    journey_look_ahead(world, slot);
    note_if_due(world, route_at(world, slot)); // it may have teleported, and so arrived
}

static void handle_due(World *world, void (*handle)(World *world, Slot slot))
{
    Routes *routes = routes_of(world);
    actors_sort_by_birth(world, routes->serving.items, routes->serving.count);
    for (uint32_t i = 0; i < routes->serving.count; i++) {
        if (i == 0 || routes->serving.items[i] != routes->serving.items[i - 1]) {
            handle(world, routes->serving.items[i]);
        }
    }
}

static void serve(World *world)
{
    Routes *routes = routes_of(world);
    for (int round = 0; round < MOST_ROUNDS && routes->due.count > 0; round++) {
        SlotList due = routes->due;
        routes->due = routes->serving;
        routes->due.count = 0;
        routes->serving = due;
        handle_due(world, handle_arrival);
        handle_due(world, handle_choice);
    }
    routes->due.count = 0;
}

static void routes_after_motion(World *world)
{
    Routes *routes = routes_of(world);
    routes->due.count = 0;
    go_tos_advance(world);
    for (uint32_t i = 0; i < routes->rows.count; i++) {
        Route *route = &routes->rows.items[i];
        route->interruptions = 0;
        if (legs_count(route) > 0 && !route->is_there) {
            route->has_arrived |= walker_state(world, route->slot) == WALK_ARRIVED;
            journey_drop_lost_legs(world, route);
        }
        if (legs_count(route) > 0 && !route->is_there && !route->has_arrived) {
            legs_aim_walker(world, route);
        }
        note_if_due(world, route);
    }
    serve(world);
}

// Triggers have run since, and actors have gone. No claim on a point may outlast it in the view.
static void routes_after_despawns(World *world)
{
    Routes *routes = routes_of(world);
    for (uint32_t i = 0; routes->checked_version != points_version(world) && i < routes->rows.count;
         i++) {
        Route *route = &routes->rows.items[i];
        uint32_t count = legs_count(route);
        journey_drop_lost_legs(world, route);
        if (legs_count(route) != count) {
            note_if_due(world, route);
        }
    }
    routes->checked_version = points_version(world);
    serve(world);
}

// Each choice is an event, which a script may answer with another `go_next`. So that a tick always
// ends, only so many are made at once, and a further request waits its turn with the others.
static void choose_at_once(World *world, Route *route)
{
    if (route->interruptions < MOST_INTERRUPTIONS && is_ready_to_choose(world, route)) {
        route->interruptions++;
        journey_choose(world, route->slot);
    }
}

static bool refuse_within_order(Error *error)
{
    return error_set(error, "an order cannot send on or override the route that is asking it");
}

static bool verb_send_on(World *world, const Action *action, Slot slot,
                         const ActionContext *context, Error *error)
{
    Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (!route) {
        return true;
    }
    if (route->is_asking) {
        return refuse_within_order(error);
    }
    bool is_from_outside = !context->is_own || context->subject != actor_id(world, slot);
    actions_cancel(world, slot);
    // One that was given a go_to before it began play keeps it, whatever its `begin` says.
    if (!is_from_outside && TABLE_FIND(&routes_of(world)->go_tos, slot)) {
        return true;
    }
    go_to_end(world, slot);
    route->request = action->verb == VERB_TELEPORT_NEXT ? REQUEST_TELEPORT : REQUEST_WALK;
    route->asks_at = 0;
    if (is_from_outside) {
        route->teleports_at = 0;
        choose_at_once(world, route);
    }
    note_if_due(world, route_at(world, slot));
    return true;
}

static bool verb_override(World *world, const Action *action, Slot slot,
                          const ActionContext *context, Error *error)
{
    (void)context;
    const Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (!route) {
        return true;
    }
    if (route->is_asking) {
        return refuse_within_order(error);
    }
    const OrderDef *order = action->override.order;
    if (order && order->id == NO_ORDER_ID && ORDER_KINDS[order->type]->check &&
        !ORDER_KINDS[order->type]->check(world, order, error)) {
        return false;
    }
    // A `go_next` that came first is answered by the order of its time.
    if (route_at(world, slot)->asks_at == 0) {
        choose_at_once(world, route_at(world, slot));
    }
    journey_override(world, slot, &action->override);
    note_if_due(world, route_at(world, slot));
    return true;
}

static bool verb_go_to(World *world, const Action *action, Slot slot, const ActionContext *context,
                       Error *error)
{
    (void)context;
    Route *route = TABLE_FIND(&routes_of(world)->rows, slot);
    if (!route) {
        return true;
    }
    if (route->is_asking) {
        return refuse_within_order(error);
    }
    ActorId target = action->to.actor;
    if (action->to.name) {
        Slot named = lookup_one(world, action->to.name);
        if (named == NO_SLOT) {
            return error_set(error, "there is no actor \"%s\" to go to", action->to.name);
        }
        target = actor_id(world, named);
    }
    actions_cancel(world, slot);
    go_to_start(world, route, target, action->to.spot);
    return true;
}

static void route_add(World *world, Slot slot, const ActorDef *def)
{
    Route *route = TABLE_ADD(&routes_of(world)->rows, slot);
    route->circuit = circuit_take_for_route(world, def);
    route->current = NO_STOP;
    route->random = world_random(world, actor_id(world, slot), COMPONENT_ROUTE);
    legs_announce(world, route);
}

static void route_start(World *world, Slot slot)
{
    bodies_refresh(world, slot);
    note_if_due(world, route_at(world, slot));
}

static void route_initialize(World *world, Slot slot)
{
    // A script may have overridden the route already, and the latest order wins.
    if (route_at(world, slot)->order.retry_ticks == 0) {
        journey_set_order(world, slot, actor_def(world, slot)->route.order);
    }
}

static void route_begin_play(World *world, Slot slot)
{
    const ActorDef *def = actor_def(world, slot);
    ActorId id = actor_id(world, slot);
    actions_start(world, def, LIST_ROUTE_BEGIN, (ActionContext){id, id, true});
}

static void route_remove(World *world, Slot slot)
{
    Route *route = route_at(world, slot);
    if (ORDER_KINDS[route->order.type]->release) {
        ORDER_KINDS[route->order.type]->release(world, slot);
    }
    legs_keep(world, route, 0);
    circuit_release(world, route->circuit);
    TABLE_REMOVE(&routes_of(world)->rows, slot);
}

static bool is_stop_or_none(const World *world, const Route *route, uint32_t stop)
{
    return stop == NO_STOP || stop < circuit_count(world, route->circuit);
}

static bool order_is_sound(const World *world, const Route *route)
{
    const Order *order = &route->order;
    bool has_not_begun =
        actor_at(world, route->slot)->stage == STAGE_DEFERRED && legs_count(route) == 0;
    return (order->retry_ticks > 0 || has_not_begun) &&
           is_stop_or_none(world, route, route->current) &&
           (order->type != ORDER_RANDOM || is_stop_or_none(world, route, order->awaited)) &&
           (order->type != ORDER_CUSTOM || order->script < world->scene->order_script_count);
}

static bool routes_restored(World *world, Error *error)
{
    Routes *routes = routes_of(world);
    Circuit *circuits = routes->circuits.circuits.items;
    uint32_t circuit_total = routes->circuits.circuits.count;
    for (CircuitId id = 0; id < circuit_total; id++) {
        circuits[id].users = 0;
    }
    for (uint32_t i = 0; i < routes->rows.count; i++) {
        const Route *route = &routes->rows.items[i];
        if (route->circuit >= circuit_total || !order_is_sound(world, route) ||
            !legs_restore(world, route)) {
            return state_refuse(error, "routes");
        }
        circuits[route->circuit].users++;
    }
    return circuits_restored(world) || state_refuse(error, "lists of points");
}

void routes_note_names(World *world)
{
    IntMap names = {0};
    circuits_note_names(world, &names);
    const Routes *routes = routes_of(world);
    for (uint32_t i = 0; i < routes->rows.count; i++) {
        const Route *route = &routes->rows.items[i];
        for (uint32_t j = 0; j < legs_count(route); j++) {
            Leg *leg = &legs_of(world, route)[j];
            uint32_t name = int_map_get(&names, leg->key);
            leg->key = name == INT_MAP_ABSENT ? leg->key : point_key(symbol_text(world, name));
        }
    }
    int_map_free(&names);
}

static void routes_close(World *world)
{
    circuits_close(world);
    ARRAY_FREE(&routes_of(world)->due);
    ARRAY_FREE(&routes_of(world)->serving);
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Routes, rows), .rules = ROUTE_RULES,
     .for_each = COMPONENT_BIT(COMPONENT_ROUTE)},
    {STATE_ARRAY(2, Routes, circuits.circuits), .rules = CIRCUIT_RULES},
    {STATE_ARRAY(3, Routes, circuits.unused)},
    {STATE_TABLE(4, Routes, go_tos), .rules = GO_TO_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_ROUTE)},
    {0},
};

static const SceneFile *custom_order_file(World *world, Slot actor)
{
    const Route *route = TABLE_FIND(&routes_of(world)->rows, actor);
    return route && route->order.type == ORDER_CUSTOM
               ? world->scene->order_scripts[route->order.script].file
               : NULL;
}

const System ROUTE_SYSTEM = {
    .id = COMPONENT_ROUTE,
    .size = sizeof(Routes),
    .fields = FIELDS,
    .close = routes_close,
    .restored = routes_restored,
    .scene_loading = circuits_scene_loading,
    .serves = COMPONENT_BIT(COMPONENT_ROUTE),
    .add = route_add,
    .start = route_start,
    .initialize = route_initialize,
    .begin_play = route_begin_play,
    .stop = bodies_refresh,
    .remove = route_remove,
    .order_file = custom_order_file,
    .phases = {[PHASE_OVERLAP] = routes_after_motion, [PHASE_DESPAWN] = routes_after_despawns},
    .verbs = {[VERB_GO_NEXT] = verb_send_on,
              [VERB_TELEPORT_NEXT] = verb_send_on,
              [VERB_OVERRIDE] = verb_override,
              [VERB_GO_TO] = verb_go_to},
};
