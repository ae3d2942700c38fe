// The line that shows how a run is going: redrawn on a terminal, and printed now and then
// elsewhere.

#pragma once

#include "bots/outcome.h"
#include "os/status_line.h"

typedef struct Progress {
    StatusLine line;
    double next_s;
} Progress;

Progress progress_start(const Plan *plan);
void progress_show(Progress *progress, const Moment *moment, uint32_t wanted, const Tally *so_far);
