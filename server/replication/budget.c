#include "replication/budget.h"

#include <math.h>
#include <stdbool.h>

#include "base/integers.h"

#define NO_DELAY ((Tick)UINT32_MAX)

enum {
    // A delay this far over the link's own means a queue, and not a client's uneven timing.
    QUEUE_TICKS = 4,
    // So many in a row are needed to judge by. After a black-out, the first few are all long.
    LONG_DELAYS = 6,
    EPOCH_TICKS = 15 * TICKS_PER_SECOND,
};

// Enough for empty frames and as much again.
static const double LOWEST_RATE = 4000.0 / TICKS_PER_SECOND;
static const double UNLIMITED_RATE = (double)UINT32_MAX / TICKS_PER_SECOND;
static const double BACK_OFF = 0.75;
// For each answer. The rate creeps while it is near what the link was found to take, and hurries
// once it is well past that with no sign of a queue.
static const double CREEP = 1.007;
static const double HURRY = 1.03;
static const double WELL_PAST = 1.25;

Budget budget_create(uint32_t bytes_per_s, Tick now)
{
    double limit =
        bytes_per_s ? fmax(LOWEST_RATE, (double)bytes_per_s / TICKS_PER_SECOND) : UNLIMITED_RATE;
    return (Budget){.limit = limit,
                    .rate = limit,
                    .stream_credit = limit / 2,
                    .base_delay = NO_DELAY,
                    .next_base = NO_DELAY,
                    .epoch_began = now};
}

static void judge_long_delays(Budget *budget, Tick now)
{
    if (budget->delay < budget->first_long_delay) {
        return; // the queue is draining
    }
    if (budget->rate > LOWEST_RATE) {
        double delivered = (double)budget->delivered_bytes / (double)(now - budget->long_began);
        budget->narrowest = fmin(budget->rate, delivered);
        budget->rate = fmax(LOWEST_RATE, BACK_OFF * budget->narrowest);
        budget->cut = now;
    } else if (budget->delay == budget->first_long_delay) {
        // Sending next to nothing has not helped, so the way itself has become longer.
        budget->base_delay = budget->next_base = budget->delay;
    }
}

void budget_note_answer(Budget *budget, Tick now, Tick sent_at)
{
    budget->delay = now - sent_at;
    budget->base_delay = uint64_min(budget->base_delay, budget->delay);
    budget->next_base = uint64_min(budget->next_base, budget->delay);
    if (budget->delay <= budget->base_delay + QUEUE_TICKS) {
        bool is_clear = budget->rate > WELL_PAST * budget->narrowest &&
                        budget->delay <= budget->base_delay + QUEUE_TICKS / 2;
        budget->rate = fmin(budget->limit, budget->rate * (is_clear ? HURRY : CREEP));
        budget->long_count = 0;
        return;
    }
    // Only frames sent since the last cut can show what it did.
    if (sent_at <= budget->cut) {
        return;
    }
    if (budget->long_count++ == 0) {
        budget->long_began = now;
        budget->first_long_delay = budget->delay;
        budget->delivered_bytes = 0;
    } else if (budget->long_count == LONG_DELAYS) {
        budget->long_count = 0;
        judge_long_delays(budget, now);
    }
}

void budget_refill(Budget *budget, Tick now)
{
    if (now - budget->epoch_began >= EPOCH_TICKS && budget->next_base != NO_DELAY) {
        budget->base_delay = budget->next_base;
        budget->next_base = NO_DELAY;
        budget->epoch_began = now;
    }
    double half = budget->rate / 2;
    double unused = fmax(0, budget->stream_credit);
    budget->stream_credit += half - unused;
    budget->frame_credit = fmin(budget->rate, budget->frame_credit + half + unused);
}
