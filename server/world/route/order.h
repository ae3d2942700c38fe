// A move order answers one question: which point next? The orders written in C and those written
// in Lua are all an OrderKind, and a route knows no more of them than that.

#pragma once

#include "world/route/circuit.h"

STATE_TYPES_BEGIN
// One route's order: its settings, and what it remembers.
typedef struct Order {
    Tick retry_ticks; // 0 only until the route is given its first order
    uint8_t type;     // an OrderType
    uint8_t bypass;   // a Bypass

    bool looped; // sequential

    uint8_t priority; // random: a PriorityMode
    uint32_t nearest; // random
    uint32_t awaited; // random: the point that it has drawn and waits for, or NO_STOP

    uint32_t script; // custom: its index among the scene's order scripts
    Vec2 origin;     // where the actor was as the order began
} Order;
STATE_TYPES_END

// What an order is given. It may change `order`, `random` and, to renew it, `circuit`.
typedef struct OrderQuery {
    World *world;
    Slot actor;
    Order order;
    Random random;
    CircuitId circuit;
    uint32_t current; // the point that was chosen last, or NO_STOP before the first
    ActorId here;     // the point that the next leg would start from, or NO_ACTOR
} OrderQuery;

typedef enum Verdict {
    VERDICT_GO,
    VERDICT_WAIT,
    VERDICT_SKIP, // of one point; never an answer
    VERDICT_FINISH,
    VERDICT_FAILED, // and has said why; it is not asked again
} Verdict;

typedef struct Answer {
    Verdict verdict;
    uint32_t stop; // with VERDICT_GO
} Answer;

typedef struct OrderKind {
    // For `drover orders`. A custom order's are in its script.
    const char *type, *name, *description;
    PropertyList parameters; // with their defaults

    // Whether it takes these settings, which were not in the scene. May be null.
    bool (*check)(World *world, const OrderDef *def, Error *error);
    // Called with its settings as it becomes a route's order, and with null as it starts afresh on
    // other points. False if it has failed. May be null.
    bool (*initialize)(OrderQuery *query, const OrderDef *def);
    // The circuit has at least one point.
    Answer (*next)(OrderQuery *query);
    // It is no longer the actor's order. May be null.
    void (*release)(World *world, Slot actor);
} OrderKind;

extern const OrderKind SEQUENTIAL_ORDER, RANDOM_ORDER, CUSTOM_ORDER;
extern const OrderKind *const ORDER_KINDS[]; // by OrderType

Order order_from_def(const World *world, const OrderDef *def);
// An order is asked at most once a tick.
Tick order_retry_ticks(double retry_delay_s);

// How a point looks to the actor that asks. Its own claim does not count against it.
PointState order_point_state(const OrderQuery *query, Slot point);
// The bypass table: go, wait or skip. The point that the actor is at is skipped.
Verdict order_judge(const OrderQuery *query, uint32_t stop, Bypass bypass);
