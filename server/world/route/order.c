#include "world/route/order.h"

#include "world/actor/actor.h"
#include "world/route/legs.h"

static const OrderKind *const KINDS[] = {
    [ORDER_SEQUENTIAL] = &SEQUENTIAL_ORDER,
    [ORDER_RANDOM] = &RANDOM_ORDER,
    [ORDER_CUSTOM] = &CUSTOM_ORDER,
};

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

const OrderKind *order_kind(OrderType type)
{
    return KINDS[type];
}

static Slot find_point(const Question *question, uint32_t stop)
{
    World *world = question->world;
    return point_find(world, circuit_stops(world, question->circuit)[stop].key);
}

PointState order_sees(const Question *question, Slot point)
{
    const World *world = question->world;
    PointState state = point_state(world, point);
    bool is_full = state != POINT_FREE && state != POINT_ABSENT;
    return is_full && legs_claim(world, route_at(world, question->actor), actor_id(world, point))
               ? POINT_FREE
               : state;
}

Verdict order_judge(const Question *question, uint32_t stop, Bypass bypass)
{
    Slot point = find_point(question, stop);
    if (point != NO_SLOT && actor_id(question->world, point) == question->here) {
        return VERDICT_SKIP;
    }
    return BYPASS_TABLE[order_sees(question, point)][bypass];
}

Answer order_ask(Question *question)
{
    if (circuit_count(question->world, question->circuit) == 0) {
        return (Answer){.verdict = VERDICT_FINISH};
    }
    Answer answer = order_kind(question->order.type)->next(question);
    if (answer.verdict == VERDICT_GO &&
        order_judge(question, answer.stop, BYPASS_NONE) != VERDICT_GO) {
        answer.verdict = VERDICT_WAIT;
    }
    return answer;
}
