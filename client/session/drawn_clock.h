// The tick to draw. Frames come unevenly, so the clock does not follow them: it runs a little fast
// or slow until it is on average REPLICA_DELAY_TICKS behind them. It never goes back.

#pragma once

#include <stdbool.h>

#include "base/units.h"

typedef struct DrawnClock {
    bool is_set;
    Tick newest;
    double set_s, set_tick, speed;
    double last_tick; // it stops here if no more frames come
} DrawnClock;

void drawn_clock_note_frame(DrawnClock *clock, Tick tick, double now_s);
double drawn_clock_read(const DrawnClock *clock, double now_s);
