#include "room/run/timing.h"

#include "os/clock.h"

const char *const STAGE_NAMES[STAGE_COUNT] = {
    [PHASE_INPUTS] = "inputs",       [PHASE_DECIDE] = "decide",   [PHASE_OBSTACLES] = "obstacles",
    [PHASE_STEER] = "steer",         [PHASE_MOVE] = "move",       [PHASE_ATTACH] = "attach",
    [PHASE_OVERLAP] = "overlap",     [PHASE_DESPAWN] = "despawn", [STAGE_RECEIVE] = "receive",
    [STAGE_BOTS] = "bots",           [STAGE_PUBLISH] = "publish", [STAGE_TRACE] = "trace",
    [STAGE_RECORD] = "record",       [STAGE_SAVE] = "save",       [STAGE_SEND] = "send",
    [STAGE_REPLICATE] = "replicate",
};

void stage_times_lap(StageTimes *times, int stage, uint64_t *since_ns)
{
    uint64_t now_ns = clock_now_ns();
    times->stage_ns[stage] += now_ns - *since_ns;
    *since_ns = now_ns;
}

void stage_times_write(const StageTimes *times, const StageTimes *earlier, Json *json)
{
    uint64_t ticks = times->ticks - earlier->ticks;
    json_begin_object(json, "phase_ms");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        double spent_ms = ms_from_ns(times->stage_ns[stage] - earlier->stage_ns[stage]);
        json_fixed(json, STAGE_NAMES[stage], ticks ? spent_ms / (double)ticks : 0, 4);
    }
    json_end_object(json);
}

void tick_times_add(TickTimes *times, uint64_t took_ns, bool late)
{
    times->recent_ms[times->ticks++ % RECENT_TICKS] = (float)ms_from_ns(took_ns);
    times->total_ns += took_ns;
    times->late_ticks += late;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float tick_times_percentile_ms(const TickTimes *times, double share)
{
    size_t count = times->ticks < RECENT_TICKS ? times->ticks : RECENT_TICKS;
    if (count == 0) {
        return 0;
    }
    float sorted_ms[RECENT_TICKS];
    memcpy(sorted_ms, times->recent_ms, sizeof sorted_ms);
    qsort(sorted_ms, count, sizeof *sorted_ms, compare_floats);
    return sorted_ms[(size_t)fmax(1, ceil(share * (double)count)) - 1];
}
