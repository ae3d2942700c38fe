// --state: resuming from a checkpoint, and saving more as the server runs.

#pragma once

#include "host/host_state.h"

// Opens the folder, if there is one, and reads the checkpoint to resume from into an empty one.
// If that was saved with other built-in files than this release's, the scene is replaced.
bool keeping_load(Host *host, Scene **scene, Checkpoint *checkpoint, Error *error);
// Brings back what the checkpoint holds besides the run, which has just been created.
void keeping_resume(Host *host, const Checkpoint *checkpoint);

// Between a publish and the next step. Only copying is done on this thread.
void keeping_save_if_due(Host *host);
void keeping_save(Host *host);
