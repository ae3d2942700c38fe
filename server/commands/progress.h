// A progress bar on standard error, if that is a terminal and the work takes long enough to need
// one.

#pragma once

#include "os/status_line.h"
#include "room/run/run.h"

typedef struct Progress {
    StatusLine line;
    double began_seconds, next_seconds;
} Progress;

Progress progress_start(const RunOptions *options);
// Runs one tick, keeping the bar out of the way of what it logs. `share` runs from 0 to 1.
void progress_tick(Progress *progress, Run *run, double share);
