// How many bytes a connection may be sent in this tick.
//
// The rate starts at the connection's limit and falls when acknowledgements start to take longer,
// which means that a queue is building somewhere. Loss alone does not lower it: radio links lose
// packets at any rate.

#pragma once

#include <stdint.h>

#include "common/units.h"

typedef struct Budget {
    double limit, rate; // bytes a tick
    // Either may be spent while it is above zero, so one large message is paid for afterwards. The
    // stream is given half of the rate and frames the rest, so neither can starve the other.
    double frame_credit, stream_credit;

    // Delays are in ticks, from a frame to its acknowledgement.
    Tick delay;                            // the last
    Tick least_delay;                      // in this round of judging
    Tick judged_delay;                     // in the round before
    Tick base_delay, next_base;            // the least in this and the last epoch, and in this one
    Tick round_began, epoch_began;         // beats
    uint64_t delivered_bytes, delay_count; // in this round
} Budget;

// 0 for no limit.
Budget budget_create(uint32_t bytes_per_s, Tick beat);
void budget_note_delay(Budget *budget, Tick delay);
// Call once a tick, before spending.
void budget_refill(Budget *budget, Tick beat);
