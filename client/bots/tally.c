// What the bots have counted over some stretch of time.

#include "bots/tally.h"

#include <string.h>

static void merge_failure(Tally *tally, const Failure *failure)
{
    for (uint32_t i = 0; i < tally->failure_count; i++) {
        Failure *known = &tally->failures[i];
        if (known->was_in == failure->was_in && strcmp(known->reason, failure->reason) == 0) {
            known->count += failure->count;
            return;
        }
    }
    if (tally->failure_count < MOST_FAILURE_KINDS) {
        tally->failures[tally->failure_count++] = *failure;
    }
}

void tally_add_failure(Tally *tally, const char *reason, bool was_in, const char *message)
{
    Failure failure = {.reason = reason, .was_in = was_in, .count = 1};
    error_set(&failure.first, "%s", message);
    merge_failure(tally, &failure);
    tally->sums[was_in ? SUM_DROPPED : SUM_FAILED]++;
}

void tally_merge(Tally *into, const Tally *from)
{
    for (int sum = 0; sum < SUM_COUNT; sum++) {
        into->sums[sum] += from->sums[sum];
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        histogram_merge(&into->measures[measure], &from->measures[measure]);
    }
    for (uint32_t i = 0; i < from->failure_count; i++) {
        merge_failure(into, &from->failures[i]);
    }
    scorecard_merge(&into->scorecard, &from->scorecard);
}

void tally_clear(Tally *tally)
{
    memset(tally, 0, offsetof(Tally, scorecard));
    scorecard_clear(&tally->scorecard);
}

void tally_start_steady_state(Tally *tally)
{
    for (int sum = FIRST_STEADY_SUM; sum < SUM_COUNT; sum++) {
        tally->sums[sum] = 0;
    }
    for (int measure = FIRST_STEADY_MEASURE; measure < MEASURE_COUNT; measure++) {
        memset(&tally->measures[measure], 0, sizeof(Histogram));
    }
}
