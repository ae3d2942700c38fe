// A recording with a player's controls: pause, speed and seek, and the timeline that shows them.

#pragma once

#include "client_net/playback.h"
#include "view/viewer.h"

typedef struct Replay {
    Playback *playback;
    double tick;
    double speed;
    bool paused;
    bool scrubbing; // the pointer holds the timeline
    bool jumped;    // since the last frame
} Replay;

// It starts `from_s` into the recording. On failure there is nothing to close.
bool replay_open(Replay *replay, const char *path, double from_s, Viewer *viewer, Error *error);
void replay_close(Replay *replay);

double replay_seconds_left(const Replay *replay);
void replay_skip(Replay *replay, double seconds);

// Plays on to `now_s` on the viewer's clock, and updates the viewer.
bool replay_update(Replay *replay, Viewer *viewer, double now_s, Error *error);
// Returns whether it used the press.
bool replay_press(Replay *replay, Viewer *viewer, Press press);
void replay_draw(const Replay *replay, const Easel *easel);
