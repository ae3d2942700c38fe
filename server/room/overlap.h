// When a room's world should step one tick ahead. The load is passed in.
//
// That keeps ticks from running late, but inputs show a tick later, so it should end as soon as it
// can. While it lasts the step and the sending share the cores, and each takes longer than it would
// alone. So the load does not show when it could end, and the room tries without it now and then:
// half as often after each time that this fails.

#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/units.h"

// Well short of a whole tick, since one in a hundred takes half as long again as the mean.
#define OVERLAP_ABOVE_LOAD 0.66
#define OVERLAP_UNTIL_LOAD 0.4
#define OVERLAP_LOAD_SMOOTHING 0.05

enum {
    OVERLAP_FIRST_TRIAL_TICKS = 3 * TICKS_PER_SECOND,
    OVERLAP_MOST_DOUBLINGS = 7,
};

// Zeroed, it is off.
typedef struct Overlap {
    bool is_on;
    double load;       // a running mean
    Tick ticks;        // since it was last turned on or off
    uint32_t failures; // of trials, lately
} Overlap;

// After each tick, with the share of a tick that all of its stages took.
static inline void overlap_weigh(Overlap *overlap, double load)
{
    // One long stall, such as a suspend, says nothing about the ticks to come.
    overlap->load += OVERLAP_LOAD_SMOOTHING * (fmin(load, 2) - overlap->load);
    bool has_waited = ++overlap->ticks >= (Tick)OVERLAP_FIRST_TRIAL_TICKS << overlap->failures;
    if (!overlap->is_on && overlap->load > OVERLAP_ABOVE_LOAD) {
        overlap->is_on = true;
        overlap->ticks = 0;
    } else if (!overlap->is_on && has_waited) {
        overlap->failures = 0;
    } else if (overlap->is_on &&
               (overlap->load < OVERLAP_UNTIL_LOAD || (has_waited && overlap->load < 1))) {
        uint32_t failures = overlap->failures + (overlap->failures < OVERLAP_MOST_DOUBLINGS);
        *overlap = (Overlap){.load = OVERLAP_UNTIL_LOAD, .failures = failures};
    }
}
