// The script component's state, and the one way in which it calls a script.

#pragma once

#include "world/script/script.h"

STATE_TYPES_BEGIN
typedef struct Script {
    Slot slot;
    uint32_t last_timer;
    Random random;
    uint32_t is_off; // it has failed
    uint32_t audit_is_due;
} Script;

typedef struct Ticker {
    Slot slot;
} Ticker;
STATE_TYPES_END

typedef struct Scripts {
    TABLE(Script) rows;
    TABLE(Ticker) tickers; // those that have a tick function
    Bytes kept;            // as of the last flush
    Runtime *runtime;
    SlotList scratch;
} Scripts;

// In place of a script's own timer's number.
enum {
    TIMER_AUDIT = 0
};

// Null if the actor has no script, or its script has been switched off.
const Module *script_module(World *world, Slot slot);

// Pushes one of the script's functions and then `self`; or, if there is no such function to call,
// pushes nothing and returns false.
bool script_prepare(World *world, Slot slot, const char *function);
// Calls what was prepared, with so many further arguments. On a fault it reports it, switches the
// script off, and leaves no results.
bool script_invoke(World *world, Slot slot, int argument_count, int result_count);

// Switches the script off if it has kept what is not plain data.
void script_audit(World *world, Slot slot);

void script_timer_fires(World *world, const Timer *timer);
