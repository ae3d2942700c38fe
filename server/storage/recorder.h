// Writes a recording: all that is needed to run the world again, and all that is needed to look at
// it without running it.

#pragma once

#include "os/job_pool.h"
#include "os/output.h"
#include "world/world.h"

typedef struct Recorder Recorder;

// `saved_world` is what the run resumed from, or empty. The path must outlive the recorder. With
// no writers, each block gets a thread. Here and below, `answers` are from answers_record().
Recorder *recorder_open(const Output *output, const Scene *scene, uint64_t seed,
                        const Bytes *saved_world, const Bytes *answers, JobPool *writers,
                        Error *error);
// Finishes the file. False if anything was lost. Null is fine.
bool recorder_close(Recorder *recorder, const Bytes *answers, Error *error);

typedef struct StepRecord {
    Tick tick;
    uint64_t hash;
    const Input *inputs;
    uint32_t input_count;
    const Bytes *answers;
    const Scene *new_scene; // null unless the step began with one
    bool keeps_world;       // it took only that scene's scripts
    bool forgets_rounds;    // that scene began with round 1
} StepRecord;

// Give it these two for every tick, the first included.
void recorder_add_step(Recorder *recorder, const StepRecord *record);
void recorder_add_view(Recorder *recorder, const View *view);

// Whether a write has failed, or a live recording's reader is too far behind. The file is good up
// to there, and nothing more is added.
bool recorder_is_broken(const Recorder *recorder);
