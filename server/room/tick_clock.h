// When each tick is due. The time is passed in.
//
// Deadlines count from one start, so that rounding never adds up. A short delay is made up for by
// ticking back to back. Time lost beyond that, to a suspend or to overload, is written off: the
// world runs slow and does not race to catch up.

#pragma once

#include <stdbool.h>

#include "os/clock.h"

#define TICK_CLOCK_MOST_BEHIND_NS (250 * NS_PER_MS)

typedef struct TickClock {
    uint64_t start_ns;
    Tick ticks; // done since the start
} TickClock;

static inline uint64_t tick_clock_due_ns(const TickClock *clock)
{
    return clock->start_ns + ns_from_ticks(clock->ticks + 1);
}

// Notes that a tick has ended. Returns whether it was late: the next is due already.
static inline bool tick_clock_advance(TickClock *clock, uint64_t now_ns)
{
    clock->ticks++;
    uint64_t due_ns = tick_clock_due_ns(clock);
    if (now_ns > due_ns + TICK_CLOCK_MOST_BEHIND_NS) {
        clock->start_ns += now_ns - due_ns;
    }
    return now_ns > due_ns;
}
