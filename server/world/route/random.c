// The random order: an even draw among the nearest points, or among those of highest priority.

#include "base/memory.h"
#include "world/route/order.h"

static bool initialize(Question *question, const OrderDef *def)
{
    (void)def;
    question->order.awaited = NO_STOP;
    if (question->order.nearest > 0) {
        question->circuit = circuit_renew(question->world, question->circuit);
    }
    return true;
}

static Answer draw(Question *question, StopList candidates)
{
    // The list is shared, so it is copied before anything is set aside; most draws never need to.
    uint32_t *own = NULL;
    while (candidates.count > 0) {
        uint32_t drawn = random_below(&question->random, candidates.count);
        uint32_t stop = candidates.items[drawn];
        Verdict verdict = order_judge(question, stop, question->order.bypass);
        if (verdict != VERDICT_SKIP) {
            question->order.awaited = verdict == VERDICT_WAIT ? stop : NO_STOP;
            return (Answer){verdict, stop};
        }
        if (!own) {
            own = arena_copy(&question->world->scratch, candidates.items,
                             candidates.count * sizeof *own);
            candidates.items = own;
        }
        own[drawn] = own[--candidates.count];
    }
    return (Answer){.verdict = VERDICT_WAIT};
}

static Answer next_by_chance(Question *question)
{
    Order *order = &question->order;
    if (order->awaited != NO_STOP) {
        Answer answer = {order_judge(question, order->awaited, order->bypass), order->awaited};
        order->awaited = answer.verdict == VERDICT_WAIT ? order->awaited : NO_STOP;
        if (answer.verdict != VERDICT_SKIP) {
            return answer;
        }
    }
    Shortlist wanted = {order->nearest, order->priority, question->current, order->origin};
    StopList candidates = circuit_shortlist(question->world, question->circuit, wanted);
    // Called off on its way to the only point that there is, it may as well set out again.
    if (candidates.count == 0 && question->current != NO_STOP) {
        candidates = (StopList){&question->current, 1};
    }
    return draw(question, candidates);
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
    .next = next_by_chance,
};
