// Where the time of a tick goes.

#pragma once

#include "base/json.h"
#include "world/world.h"

// The world's phases come first, under their own numbers.
typedef enum Stage {
    STAGE_RECEIVE = PHASE_COUNT,
    STAGE_BOTS,
    STAGE_PUBLISH,
    STAGE_TRACE,
    STAGE_RECORD,
    STAGE_SAVE,
    STAGE_REPLICATE,
    STAGE_SEND,
    STAGE_COUNT,
} Stage;

extern const char *const STAGE_NAMES[STAGE_COUNT];

// Sums since the start. The difference of two copies describes the time between them.
typedef struct StageTimes {
    uint64_t ticks;
    uint64_t stage_ns[STAGE_COUNT];
} StageTimes;

// Adds the time since `*since_ns` to a stage, and moves `*since_ns` up to now.
void stage_times_lap(StageTimes *times, int stage, uint64_t *since_ns);
// Writes each stage's mean for a tick since `earlier`, as the object "phase_ms".
void stage_times_write(const StageTimes *times, const StageTimes *earlier, Json *json);

enum {
    RECENT_TICKS = 10 * TICKS_PER_SECOND
};

// Whole ticks, by the wall clock. Zeroed, it has seen none.
typedef struct TickTimes {
    uint64_t ticks, late_ticks, total_ns;
    float recent_ms[RECENT_TICKS];
} TickTimes;

void tick_times_add(TickTimes *times, uint64_t took_ns, bool late);
// The time that this share of the recent ticks stayed within.
float tick_times_percentile_ms(const TickTimes *times, double share);
