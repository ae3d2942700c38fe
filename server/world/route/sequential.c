// The sequential order: each point in turn.

#include "base/memory.h"
#include "world/route/order.h"

static Answer next_in_turn(OrderQuery *query)
{
    const Order *order = &query->order;
    uint32_t count = circuit_count(query->world, query->circuit);
    uint32_t first = query->current == NO_STOP ? 0 : query->current + 1;
    if (first == count && !order->looped) {
        return (Answer){.verdict = VERDICT_FINISH};
    }
    uint32_t end = order->looped ? first + count : count;
    for (uint32_t i = first; i < end; i++) {
        Verdict verdict = order_judge(query, i % count, order->bypass);
        if (verdict != VERDICT_SKIP) {
            return (Answer){verdict, i % count};
        }
    }
    return (Answer){.verdict = VERDICT_WAIT};
}

static const PropertyDef PARAMETERS[] = {
    {.name = "looped", .value = {.type = VALUE_BOOLEAN, .boolean = true}},
};

const OrderKind SEQUENTIAL_ORDER = {
    .type = "sequential",
    .name = "Sequential",
    .description = "Takes the points in turn, and after the last starts again if looped.",
    .parameters = {PARAMETERS, COUNT_OF(PARAMETERS)},
    .next = next_in_turn,
};
