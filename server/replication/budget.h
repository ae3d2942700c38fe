// How many bytes a connection may be sent in this tick.
//
// The rate starts at the connection's limit and falls when acknowledgements start to take longer,
// which means that a queue is building somewhere. Loss alone does not lower it: radio links lose
// packets at any rate. The base delay is a minimum over recent epochs, as in LEDBAT (RFC 6817).

#pragma once

#include <stdint.h>

#include "base/units.h"

typedef struct Budget {
    double limit, rate; // bytes a tick
    // Either may be spent while it is above zero, so one large message is paid for afterwards. The
    // stream is given half of the rate and frames the rest, so neither can starve the other.
    double frame_credit, stream_credit;

    double narrowest; // what the link delivered when the rate was last cut
    Tick cut;         // when that was

    // Delays are in ticks, from a frame to its acknowledgement.
    Tick delay; // the last
    // The link's own: the least in the last epoch and this one, and in this one.
    Tick base_delay, next_base;
    Tick epoch_began;

    // The present run of long delays.
    uint32_t long_count;
    Tick long_began, first_long_delay;
    uint64_t delivered_bytes;
} Budget;

// 0 for no limit.
Budget budget_create(uint32_t bytes_per_s, Tick now);
// The newest frame to be acknowledged in this tick was sent in that one.
void budget_note_answer(Budget *budget, Tick now, Tick sent_at);
// Call once a tick, before spending.
void budget_refill(Budget *budget, Tick now);
