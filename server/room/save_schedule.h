// When to begin each checkpoint. The time is passed in.
//
// A checkpoint is no use until it is written. So that a crash costs no more than one interval, each
// begins early: by twice what the last one took, and by a margin for a disk that has just slowed.

#pragma once

#include <stdbool.h>

#include "base/units.h"

typedef struct SaveSchedule {
    Tick interval;
    Tick began, took; // of the last one
    bool is_urgent;   // something has changed that should not wait
} SaveSchedule;

// Call on every tick.
static inline bool save_schedule_is_due(SaveSchedule *schedule, Tick now, bool is_writing)
{
    if (is_writing) {
        schedule->took = now - schedule->began;
        return false;
    }
    // A short interval makes the disk no steadier, so the margin is at least half a second.
    Tick margin = schedule->interval / 20;
    margin = margin > TICKS_PER_SECOND / 2 ? margin : TICKS_PER_SECOND / 2;
    Tick early = 2 * schedule->took + margin;
    early = early < schedule->interval / 2 ? early : schedule->interval / 2;
    return schedule->is_urgent ||
           (now > schedule->began && now + early >= schedule->began + schedule->interval);
}

static inline void save_schedule_begin(SaveSchedule *schedule, Tick now)
{
    *schedule = (SaveSchedule){.interval = schedule->interval, .began = now};
}
