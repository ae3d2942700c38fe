// What bots' scripts have found: their checks, their errors and the times of their spans.
// Scorecards add up, so each thread keeps its own. A zeroed one is empty.

#pragma once

#include "base/histogram.h"
#include "base/json.h"
#include "base/limits.h"
#include "os/log.h"

// A name as figures spell it, with "_" for each space and sign. Names that give the same key are
// one name.
typedef struct ScoreKey {
    char text[LIMIT_NAME_BYTES + 1];
} ScoreKey;

typedef struct CheckScore {
    ScoreKey key;
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t passed, failed;
    uint32_t line, bot; // of its first failure
    bool is_logged;
} CheckScore;

// All those of one line.
typedef struct ErrorScore {
    uint64_t count;
    uint32_t line, bot;
    bool is_logged;
    char cause[LIMIT_TEXT_BYTES + 1]; // of the first
} ErrorScore;

typedef struct SpanScore {
    ScoreKey key;
    char name[LIMIT_NAME_BYTES + 1];
    uint64_t unfinished;
    Histogram ms;
} SpanScore;

enum {
    MOST_ERROR_LINES = 16
};

typedef struct Scorecard {
    // An error is a check that failed. These also count what the lists have no room for.
    uint64_t passed, failed;
    uint32_t check_count, error_count, span_count;
    CheckScore checks[LIMIT_BOT_CHECKS];
    ErrorScore errors[MOST_ERROR_LINES];
    SpanScore spans[LIMIT_BOT_SPANS];
} Scorecard;

// Names are UTF-8, and at most LIMIT_NAME_BYTES long.
ScoreKey score_key(const char *name);

// Bots count from 1. The line matters only for a failure.
void scorecard_add_check(Scorecard *card, const char *name, bool holds, uint32_t line,
                         uint32_t bot);
void scorecard_add_error(Scorecard *card, const char *cause, uint32_t line, uint32_t bot);
// With NAN for one that never ended.
void scorecard_add_span(Scorecard *card, const char *name, double seconds);

void scorecard_merge(Scorecard *into, const Scorecard *from);
// It touches only the counts, however large the rest is.
void scorecard_clear(Scorecard *card);

// Logs each check that has failed, and each line that has raised an error, unless it has already.
void scorecard_log_news(Scorecard *card, const char *path, const Log *log);
// The lists "checks", "script_errors" and "spans".
void scorecard_write_lists(const Scorecard *card, const char *path, Json *json);
