// The time, for the code around the world. The world itself counts only ticks.

#pragma once

#include <stdint.h>
#include <time.h>

#include "base/units.h"

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t clock_read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

// Since some moment in the past. It never goes back.
static inline uint64_t clock_now_ns(void)
{
    return clock_read_ns(CLOCK_MONOTONIC);
}

static inline double clock_now_seconds(void)
{
    return (double)clock_now_ns() / NS_PER_SECOND;
}

static inline double ms_from_ns(uint64_t ns)
{
    return (double)ns / NS_PER_MS;
}

// Exact at every whole second, so deadlines counted from one start do not drift.
static inline uint64_t ns_from_ticks(Tick ticks)
{
    return ticks / TICKS_PER_SECOND * NS_PER_SECOND +
           ticks % TICKS_PER_SECOND * NS_PER_SECOND / TICKS_PER_SECOND;
}
