// What the bots have counted over some stretch of time. Tallies add up, so each thread keeps its
// own, and rates come from dividing one sum by another. A zeroed tally is empty.

#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "base/histogram.h"
#include "bot_script/scorecard.h"
#include "session/session.h"

typedef enum Measure {
    MEASURE_JOIN_MS,  // from the first datagram to the first frame
    MEASURE_ERROR_CM, // between a replica and the truth
    // The rest describe the steady state.
    MEASURE_RTT_MS,
    MEASURE_INPUT_MS, // from sending an input to the frame that shows its effect
    MEASURE_GAP_MS,   // between frames
    MEASURE_TICK_MS,  // on the server
    MEASURE_COUNT,
    FIRST_STEADY_MEASURE = MEASURE_RTT_MS,
} Measure;

typedef enum Sum {
    SUM_CONNECTED, // bots that got in at least once
    SUM_JOINS,
    SUM_FAILED,
    SUM_DROPPED,
    SUM_AUDITED, // bots that were checked at least once
    SUM_MISSING,
    SUM_GHOSTS,
    SUM_STALE,
    // The rest describe the steady state.
    SUM_BOT_SECONDS,   // each bot's time in the world
    SUM_ACTOR_SECONDS, // that time, by the actors in its view
    SUM_GAME_BYTES,
    SUM_PROBE_BYTES,
    SUM_CONTENT_BYTES, // one for each Content
    SUM_LATE_TICKS = SUM_CONTENT_BYTES + CONTENT_COUNT,
    // How well the tool itself kept up.
    SUM_TURNS,
    SUM_LATE_TURNS,
    SUM_CPU_SECONDS,
    SUM_THREAD_SECONDS,
    SUM_OVERFLOWS,
    SUM_EMULATED,
    SUM_MISHANDLED,
    SUM_COUNT,
    FIRST_STEADY_SUM = SUM_BOT_SECONDS,
} Sum;

typedef struct Failure {
    const char *reason; // a word that lasts for ever, such as "full"
    bool was_in;        // dropped, and not kept out
    uint32_t count;
    Error first; // what the first such bot was told
} Failure;

enum {
    MOST_FAILURE_KINDS = 32
};

typedef struct Tally {
    double sums[SUM_COUNT];
    Histogram measures[MEASURE_COUNT];
    Failure failures[MOST_FAILURE_KINDS];
    uint32_t failure_count;
    Scorecard scorecard; // last: it is large, and mostly unused
} Tally;

void tally_add_failure(Tally *tally, const char *reason, bool was_in, const char *message);
void tally_merge(Tally *into, const Tally *from);
void tally_clear(Tally *tally);
// Forgets the rates and timings so far, as the ramp ends. Arrivals, faults and all that scripts
// have found still count.
void tally_start_steady_state(Tally *tally);

static inline bool tally_has_failures(const Tally *tally)
{
    return tally->failure_count > 0;
}
