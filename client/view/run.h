// The viewer's loops: from a server or a recording, to a window, a screenshot or a video.

#pragma once

#include "os/flags.h"
#include "view/connection.h"
#include "view/viewer.h"

typedef struct RunOptions {
    ClientOptions client;
    const char *recording; // null to connect
    double from_s;         // where in the recording to start
    ViewerOptions viewer;
    int width, height;
    const char *screenshot, *video; // either may be null
    double duration_s;              // from the first sight of the world; 0 for no limit
    bool windowed, muted;
} RunOptions;

// SDL must have been started, with its video if `windowed`. Failures go to the log.
ExitStatus run_live(const RunOptions *options, Viewer *viewer, const Log *log);
ExitStatus run_recording(const RunOptions *options, Viewer *viewer, const Log *log);
