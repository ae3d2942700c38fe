#include "replication/budget.h"

#include <math.h>

#define NO_DELAY ((Tick)UINT32_MAX)

enum {
    // A delay this far over the link's own means a queue, and not a client's uneven timing.
    QUEUE_TICKS = 4,
    // So many delays are needed to judge by. After a black-out, the first few are all long.
    DELAYS_EACH_ROUND = 10,
    EPOCH_TICKS = 15 * TICKS_PER_SECOND,
};

// Enough for empty frames and as much again.
static const double LOWEST_RATE = 4000.0 / TICKS_PER_SECOND;
static const double UNLIMITED_RATE = (double)UINT32_MAX / TICKS_PER_SECOND;
static const double BACK_OFF = 0.75;
static const double RECOVERY = 1.25;

static Tick least(Tick a, Tick b)
{
    return a < b ? a : b;
}

Budget budget_create(uint32_t bytes_per_s, Tick beat)
{
    double limit =
        bytes_per_s ? fmax(LOWEST_RATE, (double)bytes_per_s / TICKS_PER_SECOND) : UNLIMITED_RATE;
    return (Budget){.limit = limit,
                    .rate = limit,
                    .stream_credit = limit / 2,
                    .least_delay = NO_DELAY,
                    .base_delay = NO_DELAY,
                    .next_base = NO_DELAY,
                    .round_began = beat,
                    .epoch_began = beat};
}

void budget_note_delay(Budget *budget, Tick delay)
{
    budget->delay = delay;
    budget->delay_count++;
    budget->least_delay = least(budget->least_delay, delay);
    budget->base_delay = least(budget->base_delay, delay);
    budget->next_base = least(budget->next_base, delay);
}

// A round lasts at least a round trip, so it shows what the last change of rate did.
static void judge_round(Budget *budget, Tick beat)
{
    Tick delay = budget->least_delay;
    if (delay <= budget->base_delay + QUEUE_TICKS) {
        budget->rate = fmin(budget->limit, budget->rate * RECOVERY);
    } else if (delay >= budget->judged_delay && budget->rate > LOWEST_RATE) {
        double delivered = (double)budget->delivered_bytes / (double)(beat - budget->round_began);
        budget->rate = fmax(LOWEST_RATE, BACK_OFF * fmin(budget->rate, delivered));
    } else if (delay == budget->judged_delay) {
        // Sending next to nothing has not helped, so the way itself has become longer.
        budget->base_delay = budget->next_base = delay;
    }
    budget->judged_delay = delay;
    budget->least_delay = NO_DELAY;
    budget->delivered_bytes = budget->delay_count = 0;
    budget->round_began = beat;
}

void budget_refill(Budget *budget, Tick beat)
{
    if (budget->delay_count >= DELAYS_EACH_ROUND && beat - budget->round_began > budget->delay) {
        judge_round(budget, beat);
    }
    if (beat - budget->epoch_began >= EPOCH_TICKS && budget->next_base != NO_DELAY) {
        budget->base_delay = budget->next_base;
        budget->next_base = NO_DELAY;
        budget->epoch_began = beat;
    }
    double half = budget->rate / 2;
    double unused = fmax(0, budget->stream_credit);
    budget->stream_credit += half - unused;
    budget->frame_credit = fmin(budget->rate, budget->frame_credit + half + unused);
}
