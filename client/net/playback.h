// Shows a recording as its all-seeing spectator saw it. Nothing is simulated, so it does not matter
// which release made the recording.

#pragma once

#include "base/error.h"
#include "session/session.h"

typedef struct Playback Playback;

// The events are raised for every tick that is passed, and at a keyframe all actors come anew.
Playback *playback_open(const char *path, ReplicaEvents events, Error *error);
// Null is fine.
void playback_close(Playback *playback);

Tick playback_first_tick(const Playback *playback);
Tick playback_last_tick(const Playback *playback);

// Moves to a tick between those two, forward or back, and returns a session whose replica is to be
// sampled at that tick. It is good until the next call. Null if the file is damaged there.
const Session *playback_show(Playback *playback, double tick, Error *error);
