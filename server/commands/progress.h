// A progress bar on standard error, if that is a terminal and the work takes long enough to need
// one.

#pragma once

#include <stdbool.h>

typedef struct Progress {
    bool is_wanted, is_drawn;
    double began_seconds, next_seconds;
} Progress;

Progress progress_start(bool wanted);
// Cheap enough to call on every tick. `share` runs from 0 to 1.
void progress_show(Progress *progress, double share);
// Wipes the bar, so that something else can be printed.
void progress_clear(Progress *progress);
