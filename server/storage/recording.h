// Reads a recording's steps, for running it again.

#pragma once

#include "world/world.h"

typedef struct Recording Recording;

// What these two point to is good until the next recording_next().
typedef struct RecordingStart {
    uint64_t seed;
    const SceneFile *files;
    uint32_t file_count;
    Bytes saved_world; // empty unless the run resumed from one
    Bytes answers;     // for answers_load()
} RecordingStart;

typedef struct RecordingStep {
    Tick tick;
    uint64_t hash;
    const Input *inputs;
    uint32_t input_count;
    const SceneFile *files; // of a scene to start over with
    uint32_t file_count;
    bool keeps_world;    // or only to take the scripts of
    bool forgets_rounds; // and to begin with round 1
    Bytes answers;
} RecordingStep;

typedef enum RecordingNext {
    RECORDING_STEP,
    RECORDING_FINISHED,
    RECORDING_CUT_SHORT, // by a crash or a full disk; all before it is sound
    RECORDING_DAMAGED,
} RecordingNext;

// The path must outlive it.
Recording *recording_open(const char *path, RecordingStart *start, Error *error);
void recording_close(Recording *recording);

// The version of drover that made it.
const char *recording_release(const Recording *recording);
// From 0 to 1.
double recording_share_read(const Recording *recording);

// The first step is the world as it started, and has only a hash. When it has finished, the step
// has only the answers for the shutdown.
RecordingNext recording_next(Recording *recording, RecordingStep *step, Error *error);
