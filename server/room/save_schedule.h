// When to begin each checkpoint. The time is passed in.
//
// A checkpoint is no use until it is written. So that a crash costs no more than one interval, each
// begins early: by twice what the last one took, and a little more.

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
    Tick early = 2 * schedule->took + schedule->interval / 20;
    early = early < schedule->interval / 2 ? early : schedule->interval / 2;
    return schedule->is_urgent ||
           (now > schedule->began && now + early >= schedule->began + schedule->interval);
}

static inline void save_schedule_begin(SaveSchedule *schedule, Tick now)
{
    *schedule = (SaveSchedule){.interval = schedule->interval, .began = now};
}
