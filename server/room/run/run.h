// A world being run, with its scene, its threads, its bots, its trace and its recording: all that
// `serve`, `simulate` and `replay` have in common. A tick is run_play_bots(), run_step(),
// run_publish() and run_report().

#pragma once

#include "os/job_pool.h"
#include "os/log.h"
#include "room/run/inputs.h"
#include "room/run/timing.h"
#include "storage/store.h"

typedef struct BotScript BotScript;
typedef struct Scorecard Scorecard;

typedef struct RunOptions {
    uint64_t seed;
    bool has_seed;    // otherwise the scene's
    uint32_t threads; // 0 for as many as there are cores for
    Simd simd;
    bool has_simd; // otherwise the best
    uint32_t bots;
    const BotScript *bot_script; // borrowed; null for bots that herd
    Scorecard *scorecard;        // if set, it is given what that script found, as the run finishes
    double seconds;
    bool has_seconds;       // otherwise it never ends
    const char *trace_path; // null for no trace
    uint32_t trace_every;
    bool trace_lifecycle;
    const char *record_path; // null for no recording
    // People are playing: the trace is written out after every tick, no reader is waited for, and
    // the run outlasts a recording that fails.
    bool is_live;
    // If set and it holds a world, the run carries on from that. Needed only by run_create().
    const Checkpoint *resume;
    JobPool *writers; // borrowed, for its files; null for threads of its own
    // For scripts' storage; see run_storage.h. The second is needed only by run_create().
    StoreMember *store_member;
    const Bytes *replayed_answers;
} RunOptions;

static inline bool run_traces_to_output(const RunOptions *options)
{
    return options->trace_path && strcmp(options->trace_path, "-") == 0;
}

// A run as it stood at its last tick.
typedef struct RunResult {
    uint64_t seed;
    Simd simd;
    uint32_t threads;
    Tick ticks;
    uint32_t actors;
    uint64_t hash;
    Totals totals;
    StageTimes times;
} RunResult;

typedef struct Run Run;

// As many as the options ask for, for the caller to destroy after the run.
Workers *run_create_workers(const RunOptions *options);

// Touches nothing. False if the trace or the recording must not be written where it is asked for.
// run_create() checks this too; `makes_folders` is for a caller that has yet to make one.
bool run_check_outputs(const RunOptions *options, const Scene *scene, bool makes_folders,
                       Error *error);
// Takes the scene, even if it fails, and borrows the rest. The first tick is published and
// reported.
Run *run_create(Scene *scene, const RunOptions *options, Workers *workers, const Log *log,
                Error *error);
// Ends every actor's play, finishes the files and frees the run. False if output was lost.
bool run_finish(Run *run, RunResult *result, Error *error);

const View *run_view(const Run *run);
const Scene *run_scene(const Run *run);
const WorldOptions *run_world_options(const Run *run);
// Stages outside the run add their own times here.
StageTimes *run_times(Run *run);
// Whether the duration is up, or what was asked for can no longer be written.
bool run_is_over(const Run *run);

// These two come between a publish and the next step. The hash is the quick one, which recordings
// hold. Saving fills all but `access` and `scene`.
uint64_t run_hash(Run *run);
void run_save(Run *run, Checkpoint *checkpoint);

// The list for the next step, which anything may add to until then.
Inputs *run_inputs(Run *run);
// In a replay: what storage says in the next step, or as the run finishes.
void run_replay_answers(Run *run, const Bytes *answers);
void run_set_bots(Run *run, uint32_t count);
// Adds the bots' inputs. No more of them play than there are seats.
void run_play_bots(Run *run, uint32_t free_seats);
// What the view's `change_scene` leads to, as a built-in name or a path; or null. It is valid until
// the next publish. The caller opens it, since a replay has it from its recording.
const char *run_next_scene(Run *run);
// The next step starts over with this scene, which it takes.
void run_replace_scene(Run *run, Scene *scene);
// Just after that: the new scene begins with round 1.
void run_forget_rounds(Run *run);
// If this scene differs from the run's in its scripts alone, it takes it, and the world goes on
// with those from the next step. Otherwise it is false, and does nothing.
bool run_replace_scripts(Run *run, Scene *edited);

// May be called on another thread. Until it returns, the view may be read and reported, and the
// run must otherwise be left alone.
void run_step(Run *run);
const View *run_publish(Run *run);
// Traces and records the view, and logs its notices.
void run_report(Run *run);
