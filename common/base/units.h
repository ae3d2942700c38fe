// The world's units. Lengths are centimetres, times seconds and angles degrees. The origin is the
// top-left corner, x runs right, y runs down, and a heading turns from +x toward +y.

#pragma once

#include <stdint.h>

enum {
    TICKS_PER_SECOND = 30
};

#define TICK_SECONDS (1.0f / TICKS_PER_SECOND)

// Tick T is the world after T steps.
typedef uint64_t Tick;

// The nearest whole number of ticks. Anything longer than the age of a server counts as that age.
static inline Tick ticks_from_seconds(double seconds)
{
    const double longest_seconds = 1e12;
    if (!(seconds > 0)) {
        return 0;
    }
    return (Tick)((seconds < longest_seconds ? seconds : longest_seconds) * TICKS_PER_SECOND + 0.5);
}
