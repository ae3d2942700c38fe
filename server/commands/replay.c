// drover replay: runs a recording's inputs through the world again, and compares each tick's hash.

#include "commands/commands.h"
#include "commands/progress.h"
#include "commands/run_flags.h"
#include "commands/run_result.h"
#include "os/interrupt.h"
#include "os/output.h"
#include "room/run/scene_open.h"
#include "storage/recording.h"

typedef struct Replay {
    const char *path;
    const Log *log;
    Recording *recording;
    Run *run;
    Error error;
} Replay;

// A recording of another release that goes differently here shows no fault in either.
static ExitStatus fail_to_verify(Replay *replay, ExitStatus status)
{
    const char *release = recording_release(replay->recording);
    if (strcmp(release, DROVER_VERSION) != 0) {
        error_set(&replay->error,
                  "cannot verify %s: drover %s made it, and this is " DROVER_VERSION ", whose "
                  "simulation differs (%s); drover-view can still show it",
                  replay->path, release, replay->error.message);
    }
    return status;
}

static Scene *open_recorded_scene(Replay *replay, const SceneFile *files, uint32_t count)
{
    Problems problems = {0};
    Scene *scene = scene_open_files(files, count, &problems);
    if (!scene) {
        scene_log_problems(&problems, replay->log);
        error_set(&replay->error, "the recorded scene has errors");
    }
    problems_free(&problems);
    return scene;
}

static ExitStatus take_step(Replay *replay, const RecordingStep *step, Progress *progress)
{
    if (step->file_count > 0) {
        Scene *scene = open_recorded_scene(replay, step->files, step->file_count);
        if (!scene) {
            return fail_to_verify(replay, EXIT_BAD_INPUT);
        }
        if (!step->keeps_world) {
            run_replace_scene(replay->run, scene);
            if (step->forgets_rounds) {
                run_forget_rounds(replay->run);
            }
        } else if (!run_replace_scripts(replay->run, scene)) {
            scene_free(scene);
            error_set(&replay->error, "a recorded edit of scripts also changes the scene");
            return fail_to_verify(replay, EXIT_BAD_INPUT);
        }
    }
    for (uint32_t i = 0; i < step->input_count; i++) {
        ARRAY_PUSH(&run_inputs(replay->run)->list, step->inputs[i]);
    }
    run_replay_answers(replay->run, &step->answers);
    progress_tick(progress, replay->run, recording_share_read(replay->recording));
    return EXIT_DONE;
}

static ExitStatus follow(Replay *replay, const Interrupt *interrupt, Progress *progress)
{
    for (bool is_first = true; !run_is_over(replay->run) && !interrupt_signal(interrupt);
         is_first = false) {
        RecordingStep step;
        RecordingNext next = recording_next(replay->recording, &step, &replay->error);
        if (next == RECORDING_CUT_SHORT) {
            status_line_clear(&progress->line);
            log_warning(replay->log, "%s was cut short after tick %llu, as by a crash",
                        replay->path, (unsigned long long)run_view(replay->run)->tick);
        }
        if (next == RECORDING_FINISHED) {
            run_replay_answers(replay->run, &step.answers);
        }
        if (next != RECORDING_STEP) {
            return next == RECORDING_DAMAGED ? EXIT_BAD_INPUT : EXIT_DONE;
        }
        ExitStatus status = is_first ? EXIT_DONE : take_step(replay, &step, progress);
        if (status != EXIT_DONE) {
            return status;
        }
        if (run_hash(replay->run) != step.hash) {
            error_set(&replay->error, "tick %llu is the first that differs from the recording",
                      (unsigned long long)run_view(replay->run)->tick);
            return fail_to_verify(replay, EXIT_FAILED);
        }
    }
    return EXIT_DONE;
}

static ExitStatus verify(Replay *replay, const RunOptions *options, const Interrupt *interrupt,
                         bool as_json)
{
    Progress progress = progress_start(options);
    ExitStatus status = follow(replay, interrupt, &progress);
    status_line_clear(&progress.line);
    RunResult result;
    Error error;
    if (!run_finish(replay->run, &result, &error) && status == EXIT_DONE) {
        replay->error = error;
        status = EXIT_FAILED;
    }
    if (status == EXIT_DONE) {
        run_result_print(&result, options, as_json);
        log_info(replay->log, "All %llu ticks that were run match the recording.",
                 (unsigned long long)result.ticks);
    }
    return status;
}

static ExitStatus start(Replay *replay, const RecordingStart *recorded, RunOptions options,
                        bool as_json)
{
    Scene *scene = open_recorded_scene(replay, recorded->files, recorded->file_count);
    if (!scene) {
        return fail_to_verify(replay, EXIT_BAD_INPUT);
    }
    Checkpoint resume = {.seed = recorded->seed, .world = recorded->saved_world};
    options.seed = recorded->seed;
    options.has_seed = true;
    options.resume = &resume;
    options.replayed_answers = &recorded->answers;

    Interrupt *interrupt = interrupt_create();
    Workers *workers = run_create_workers(&options);
    replay->run = run_create(scene, &options, workers, replay->log, &replay->error);
    ExitStatus status = replay->run ? verify(replay, &options, interrupt, as_json) : EXIT_BAD_INPUT;
    workers_destroy(workers);
    interrupt_destroy(interrupt);
    return status;
}

int command_replay(int argc, char **argv)
{
    Log log = {.program = "drover replay"};
    Replay replay = {.log = &log};
    RunFlags run;
    run_flags_set_up(&run);
    CommandLine line = {
        .program = log.program,
        .usage = "FILE [FLAGS]",
        .description = "Runs a recording again and checks every tick against the hash in it. The "
                       "exit status is 1 if\none differs. To watch a recording, use drover-view.\n",
        .tables = {run.trace_table, run.machine_table, run.result_table},
        .argument = &replay.path,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!run_flags_settle(&run, line.program)) {
        return EXIT_BAD_INPUT;
    }
    if (!replay.path) {
        return flags_complain(line.program, "name the recording, which --record makes");
    }
    OutputPlan plan = {
        {{OUTPUT_TRACE, .path = run.options.trace_path}}, &replay.path, .input_count = 1};
    if (!outputs_check(&plan, &replay.error)) {
        return flags_complain(line.program, "%s", replay.error.message);
    }

    RecordingStart recorded;
    replay.recording = recording_open(replay.path, &recorded, &replay.error);
    status = EXIT_BAD_INPUT;
    if (replay.recording) {
        status = start(&replay, &recorded, run.options, run.as_json);
        recording_close(replay.recording);
    }
    if (status != EXIT_DONE) {
        log_error(&log, "%s", replay.error.message);
    }
    return flags_finish_output(line.program, status);
}
