// When each tick is due. The time is passed in.
//
// Deadlines count from one start, so that rounding never adds up. A short delay is made up for by
// ticking back to back. Time lost beyond that, to a suspend or to overload, is written off: the
// world runs slow and does not race to catch up.

#pragma once

#include <stdbool.h>

#include "os/clock.h"

#define CADENCE_MOST_BEHIND_NS (250 * NS_PER_MS)

typedef struct Cadence {
    uint64_t start_ns;
    Tick ticks; // done since the start
} Cadence;

static inline uint64_t cadence_due_ns(const Cadence *cadence)
{
    return cadence->start_ns + ns_from_ticks(cadence->ticks + 1);
}

// Notes that a tick has ended. Returns whether it was late: the next is due already.
static inline bool cadence_advance(Cadence *cadence, uint64_t now_ns)
{
    cadence->ticks++;
    uint64_t due_ns = cadence_due_ns(cadence);
    if (now_ns > due_ns + CADENCE_MOST_BEHIND_NS) {
        cadence->start_ns += now_ns - due_ns;
    }
    return now_ns > due_ns;
}
