// The line that shows how a run is going: redrawn on a terminal, and printed now and then
// elsewhere.

#pragma once

#include "bots/outcome.h"

typedef struct Progress {
    bool is_terminal, is_drawn;
    double next_s;
} Progress;

Progress progress_start(const Plan *plan);
void progress_show(Progress *progress, const Moment *moment, uint32_t wanted, const Tally *so_far);
// Takes the line away, so that something else can be printed.
void progress_clear(Progress *progress);
