// The random order: an even draw among the nearest points, or among those of highest priority.

#include "base/memory.h"
#include "world/route/order.h"

static bool initialize(OrderQuery *query, const OrderDef *def)
{
    (void)def;
    query->order.awaited = NO_STOP;
    if (query->order.nearest > 0) {
        query->circuit = circuit_renew(query->world, query->circuit);
    }
    return true;
}

static Answer draw(OrderQuery *query, StopList candidates)
{
    // The list is shared, so it is copied before anything is set aside; most draws never need to.
    uint32_t *own = NULL;
    while (candidates.count > 0) {
        uint32_t drawn = random_below(&query->random, candidates.count);
        uint32_t stop = candidates.items[drawn];
        Verdict verdict = order_judge(query, stop, query->order.bypass);
        if (verdict != VERDICT_SKIP) {
            query->order.awaited = verdict == VERDICT_WAIT ? stop : NO_STOP;
            return (Answer){verdict, stop};
        }
        if (!own) {
            own = arena_copy(&query->world->scratch, candidates.items,
                             candidates.count * sizeof *own);
            candidates.items = own;
        }
        own[drawn] = own[--candidates.count];
    }
    return (Answer){.verdict = VERDICT_WAIT};
}

static Answer next_at_random(OrderQuery *query)
{
    Order *order = &query->order;
    if (order->awaited != NO_STOP) {
        Answer answer = {order_judge(query, order->awaited, order->bypass), order->awaited};
        order->awaited = answer.verdict == VERDICT_WAIT ? order->awaited : NO_STOP;
        if (answer.verdict != VERDICT_SKIP) {
            return answer;
        }
    }
    Shortlist wanted = {order->nearest, order->priority, query->current, order->origin};
    StopList candidates = circuit_shortlist(query->world, query->circuit, wanted);
    // Called off on its way to the only point that there is, it may as well set out again.
    if (candidates.count == 0 && query->current != NO_STOP) {
        candidates = (StopList){&query->current, 1};
    }
    return draw(query, candidates);
}

static const PropertyDef PARAMETERS[] = {
    {.name = "nearest", .value = {.type = VALUE_NUMBER, .number = 0}},
    {.name = "priority", .value = {.type = VALUE_TEXT, .text = "ignore"}},
};

const OrderKind RANDOM_ORDER = {
    .type = "random",
    .name = "Random",
    .description = "Draws the next point evenly from the nearest, or from those of top priority.",
    .parameters = {PARAMETERS, COUNT_OF(PARAMETERS)},
    .initialize = initialize,
    .next = next_at_random,
};
