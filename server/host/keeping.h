// --state: resuming from a checkpoint, and saving more as the server runs.

#pragma once

#include "host/host_state.h"

// Checks the outputs, opens the folder if there is one, and reads the checkpoint to resume from
// into an empty one. If that was saved with other built-in files than this release's, the scene is
// replaced.
ExitStatus keeping_load(Host *host, Scene **scene, Checkpoint *checkpoint, Error *error);
// Brings back what the checkpoint holds besides the run, which has just been created.
void keeping_resume(Host *host, const Checkpoint *checkpoint);

// Between a publish and the next step. Only copying is done on this thread.
void keeping_save_if_due(Host *host);
void keeping_save(Host *host);
// Before a new scene takes over: saves the world of the present one for the last time.
void keeping_change_scene(Host *host, const Scene *next);
