// The script component's state, and the one way in which it calls a script.

#pragma once

#include "world/script/faults.h"
#include "world/script/script.h"

STATE_TYPES_BEGIN
typedef struct Script {
    Slot slot;
    uint32_t last_timer;
    Random random;
    uint32_t is_off; // it ran away
    uint32_t audit_is_due;
} Script;

typedef struct Ticker {
    Slot slot;
} Ticker;
STATE_TYPES_END

typedef struct Scripts {
    TABLE(Script) rows;
    TABLE(Ticker) tickers;    // those that have a tick function
    Bytes kept;               // as of the last save or full hash
    uint64_t digest;          // of what each audit has seen; it stands for `kept` in a quick hash
    bool may_keep_lazy_lists; // an order has run since `kept` was written
    bool is_weighed;          // no script has run since what they keep was found to fit
    ActorId running;          // whose script has been called, and has not yet returned
    Faults faults;
    Runtime *runtime;
    SlotList scratch;
} Scripts;

static inline Scripts *scripts_of(const World *world)
{
    return world->states[COMPONENT_SCRIPT];
}

// In place of a script's own timer's number.
enum {
    TIMER_AUDIT = 0
};

// Null if the actor has no script, or its script has been switched off.
const Module *script_module(World *world, Slot slot);

// Pushes one of the script's functions and then `self`; or, if there is no such function to call,
// pushes nothing and returns false.
bool script_prepare(World *world, Slot slot, const char *function);
// Calls what was prepared, with so many further arguments. On a fault it reports it and leaves no
// results. Only a runaway is switched off.
bool script_invoke(World *world, Slot slot, int argument_count, int result_count);

// Reports and removes whatever the script has kept that is not plain data.
void script_audit(World *world, Slot slot);

void script_timer_fires(World *world, const Timer *timer);
