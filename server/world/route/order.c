#include "world/route/order.h"

#include "world/actor/actor.h"
#include "world/route/legs.h"

// By the point's state, and then by `bypass`: none, targeted, occupied, both.
static const Verdict BYPASS_TABLE[POINT_STATE_COUNT][BYPASS_BOTH + 1] = {
    [POINT_FREE] = {VERDICT_GO, VERDICT_GO, VERDICT_GO, VERDICT_GO},
    [POINT_TARGETED] = {VERDICT_WAIT, VERDICT_SKIP, VERDICT_WAIT, VERDICT_SKIP},
    [POINT_OCCUPIED] = {VERDICT_WAIT, VERDICT_WAIT, VERDICT_SKIP, VERDICT_SKIP},
    [POINT_MIXED] = {VERDICT_WAIT, VERDICT_WAIT, VERDICT_WAIT, VERDICT_SKIP},
    [POINT_ABSENT] = {VERDICT_SKIP, VERDICT_SKIP, VERDICT_SKIP, VERDICT_SKIP},
};

Tick order_retry_ticks(double retry_delay_s)
{
    Tick ticks = ticks_from_seconds(retry_delay_s);
    return ticks > 0 ? ticks : 1;
}

Order order_from_def(const World *world, const OrderDef *def)
{
    return (Order){
        .retry_ticks = order_retry_ticks(def->retry_delay),
        .type = (uint8_t)def->type,
        .bypass = (uint8_t)def->bypass,
        .looped = def->looped,
        .priority = (uint8_t)def->priority,
        .nearest = def->nearest,
        .script = def->script ? (uint32_t)(def->script - world->scene->order_scripts) : 0,
    };
}

static Slot find_point(const OrderQuery *query, uint32_t stop)
{
    World *world = query->world;
    return point_find(world, circuit_stops(world, query->circuit)[stop].key);
}

PointState order_point_state(const OrderQuery *query, Slot point)
{
    const World *world = query->world;
    PointState state = point_state(world, point);
    bool is_full = state != POINT_FREE && state != POINT_ABSENT;
    return is_full && legs_claim(world, route_at(world, query->actor), actor_id(world, point))
               ? POINT_FREE
               : state;
}

Verdict order_judge(const OrderQuery *query, uint32_t stop, Bypass bypass)
{
    Slot point = find_point(query, stop);
    if (point != NO_SLOT && actor_id(query->world, point) == query->here) {
        return VERDICT_SKIP;
    }
    return BYPASS_TABLE[order_point_state(query, point)][bypass];
}
