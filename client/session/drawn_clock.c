#include "session/drawn_clock.h"

#include "session/replica.h"

static const double SPEED_FOR_EACH_TICK_OUT = 0.05;
static const double MOST_SPEED_CHANGE = 0.25;
// Further behind than this, the clock skips ahead.
static const double LONGEST_LAG_TICKS = 10;
// How far past the newest frame to go on guessing.
static const double LONGEST_GUESS_TICKS = 6;

void drawn_clock_note_frame(DrawnClock *clock, Tick tick, double now_s)
{
    double reading = drawn_clock_read(clock, now_s);
    if (clock->is_set && tick == clock->newest) {
        // The server may be paused, and then a guess would be wrong for as long as it is.
        clock->last_tick = fmax(reading, (double)tick);
        return;
    }
    double wanted = (double)tick - REPLICA_DELAY_TICKS;
    if (!clock->is_set || wanted - reading > LONGEST_LAG_TICKS) {
        reading = wanted;
    }
    double change = (wanted - reading) * SPEED_FOR_EACH_TICK_OUT;
    *clock = (DrawnClock){.is_set = true,
                          .newest = tick,
                          .set_s = now_s,
                          .set_tick = reading,
                          .speed = 1 + fmin(fmax(change, -MOST_SPEED_CHANGE), MOST_SPEED_CHANGE),
                          .last_tick = (double)tick + LONGEST_GUESS_TICKS};
}

double drawn_clock_read(const DrawnClock *clock, double now_s)
{
    double ticks = fmax(0, now_s - clock->set_s) * TICKS_PER_SECOND * clock->speed;
    return fmin(clock->set_tick + ticks, clock->last_tick);
}
