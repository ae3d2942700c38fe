// All that a run found, for the reports to tell.

#pragma once

#include "base/arena.h"
#include "bots/plan.h"

typedef enum Series {
    SERIES_BOTS,
    SERIES_TICK_P50,
    SERIES_TICK_P99,
    SERIES_RTT_P50,
    SERIES_RTT_P99,
    SERIES_INPUT_P50,
    SERIES_INPUT_P99,
    SERIES_GAP_P50,
    SERIES_GAP_P99,
    SERIES_BYTES,
    SERIES_VISIBLE,
    SERIES_BUSY,
    SERIES_ERROR_P50,
    SERIES_ERROR_P99,
    SERIES_COUNT,
} Series;

// About a second of the run. What was not measured in it is NAN.
typedef struct Moment {
    float at_s;
    float values[SERIES_COUNT];
} Moment;

// One number of bots that --find-capacity tried.
typedef struct Step {
    uint32_t bots;
    double tick_p99_ms;
    const char *broken; // the requirement, or why bots failed; null if it held
    bool blames_bots;
} Step;

typedef struct Outcome {
    const char *ending; // "finished", "interrupted" or "no bots left"
    double elapsed_s;
    double memory_kb_per_bot;
    // With --find-capacity these are of the best step that held, or else of the last.
    Tally tally;
    Figures figures;
    ARRAY(Moment) moments;

    ARRAY(Step) steps;
    uint32_t capacity;
    const char *capacity_limit; // what kept it from being more

    ARRAY(const char *) advice;
    Arena texts;
} Outcome;

Moment moment_make(double at_s, uint32_t present, const Figures *figures);

// Adds what the figures say about the tool itself, which ran on so many threads.
void outcome_judge_bots(Outcome *outcome, const Plan *plan, uint32_t threads);
int outcome_exit_status(const Outcome *outcome, const Plan *plan);
void outcome_destroy(Outcome *outcome);
