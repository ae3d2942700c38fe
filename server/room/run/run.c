// The step and the report share nothing but the view, which only publishing changes.

#include "room/run/run.h"

#include "base/memory.h"
#include "os/clock.h"
#include "os/cores.h"
#include "room/run/bots.h"
#include "room/run/notices.h"
#include "room/run/run_storage.h"
#include "room/run/scene_open.h"
#include "room/run/view_trace.h"
#include "scene/fingerprint.h"
#include "scene/links.h"
#include "scene/scene.h"
#include "storage/recorder.h"

struct Run {
    RunOptions options;
    const Log *log;
    NoticeRation notice_ration;
    Scene *scene;
    Scene *unedited;        // that the world was made from; `scene` may have newer scripts
    bool keeps_world;       // across the change of `scene` that retired some
    bool forgets_rounds;    // at that change
    ARRAY(Scene *) retired; // which the world may use until its next step is published
    WorldOptions world_options;
    World *world;
    const View *view;
    Tick first_tick;
    Bots *bots;
    Inputs inputs;
    RunStorage storage;
    Trace *trace;
    Recorder *recorder;
    bool lost_recording;

    StageTimes times;
    // Apart from the others until published, since a step may be on another thread.
    StageTimes step_times;
    uint64_t phase_began_ns;
};

static void time_phase(void *context, Phase phase)
{
    Run *run = context;
    stage_times_lap(&run->step_times, (int)phase, &run->phase_began_ns);
}

Workers *run_create_workers(const RunOptions *options)
{
    return workers_create(options->threads ? options->threads : cores_available());
}

static WorldOptions choose_world_options(Run *run, Workers *workers)
{
    const RunOptions *options = &run->options;
    WorldOptions chosen = {.seed = options->has_seed ? options->seed : run->scene->seed,
                           .simd = options->has_simd ? options->simd : simd_choose()};
    chosen.workers = workers;
    chosen.storage = run_storage_open(&run->storage, options->store_member,
                                      options->replayed_answers, options->record_path != NULL);
    chosen.report_spawns = options->trace_path != NULL;
    chosen.report_lifecycle = options->trace_path && options->trace_lifecycle;
    chosen.phase_ended = time_phase;
    chosen.context = run;
    return chosen;
}

static bool create_world(Run *run, const Checkpoint *resume, Error *error)
{
    if (resume->world.count == 0) {
        run->world = world_create(run->scene, &run->world_options);
        run_storage_end_step(&run->storage);
        return true;
    }
    run->world_options.seed = resume->seed;
    run->world = world_restore(run->scene, &run->world_options, resume->world.items,
                               resume->world.count, error);
    return run->world || error_set(error, "cannot resume: %s", error->message);
}

bool run_check_outputs(const RunOptions *options, const Scene *scene, bool makes_folders,
                       Error *error)
{
    OutputPlan plan = {{{OUTPUT_TRACE, .path = options->trace_path},
                        {OUTPUT_RECORDING, .path = options->record_path}},
                       .makes_folders = makes_folders};
    return scene_check_outputs(scene, plan, error);
}

static bool open_files(Run *run, const Checkpoint *resume, Error *error)
{
    const RunOptions *options = &run->options;
    if (!run_check_outputs(options, run->scene, false, error)) {
        return false;
    }
    Output output = {OUTPUT_TRACE, options->trace_path, options->is_live, run->log,
                     resume->world.count > 0 ? resume->tick : 0};
    if (output.path && !(run->trace = trace_open(&output, error))) {
        return false;
    }
    output.kind = OUTPUT_RECORDING;
    output.path = options->record_path;
    return !output.path || (run->recorder = recorder_open(
                                &output, run->scene, run->world_options.seed, &resume->world,
                                &run->storage.answers, options->writers, error));
}

static void free_retired_scenes(Run *run)
{
    while (run->retired.count > 0) {
        scene_free(run->retired.items[--run->retired.count]);
    }
}

// False if output was lost.
static bool destroy(Run *run, Error *error)
{
    bool complete = trace_close(run->trace, error);
    complete = recorder_close(run->recorder, &run->storage.answers, error) && complete;
    if (run->bots) {
        bots_destroy(run->bots);
    }
    world_destroy(run->world);
    run_storage_close(&run->storage);
    free_retired_scenes(run);
    ARRAY_FREE(&run->retired);
    scene_free(run->scene);
    scene_free(run->unedited);
    ARRAY_FREE(&run->inputs.list);
    arena_free(&run->inputs.arena);
    free(run);
    return complete;
}

Run *run_create(Scene *scene, const RunOptions *options, Workers *workers, const Log *log,
                Error *error)
{
    const Checkpoint none = {0};
    const Checkpoint *resume = options->resume ? options->resume : &none;
    Run *run = MEMORY_NEW(Run);
    *run = (Run){.options = *options, .log = log, .scene = scene, .unedited = scene_share(scene)};
    run->world_options = choose_world_options(run, workers);
    if (!create_world(run, resume, error) || !open_files(run, resume, error)) {
        destroy(run, &(Error){0});
        return NULL;
    }
    run->storage.answers.count = 0; // the recording's start has them
    run_publish(run);
    run->first_tick = run->view->tick;
    run->bots = bots_create(run->world_options.seed, run->view, &resume->bots);
    if (options->bot_script) {
        bots_start_script(run->bots, options->bot_script, log);
    }
    run_report(run);
    run->times = run->step_times = (StageTimes){0};
    return run;
}

bool run_finish(Run *run, RunResult *result, Error *error)
{
    *result = (RunResult){
        .seed = run->world_options.seed,
        .simd = run->world_options.simd,
        .threads = workers_count(run->world_options.workers),
        .ticks = run->view->tick - run->first_tick,
        .actors = run->view->actor_count,
        .hash = world_hash(run->world),
        .totals = run->view->totals,
        .times = run->times,
    };
    bots_finish_script(run->bots, run->view, run->options.scorecard);
    world_shut_down(run->world);
    run_storage_end_step(&run->storage);
    const View *last = world_publish(run->world);
    notices_log(last, &run->notice_ration, run->log);
    if (run->trace) {
        view_trace_events(last, run->trace);
    }
    return destroy(run, error);
}

const View *run_view(const Run *run)
{
    return run->view;
}

const Scene *run_scene(const Run *run)
{
    return run->scene;
}

const WorldOptions *run_world_options(const Run *run)
{
    return &run->world_options;
}

StageTimes *run_times(Run *run)
{
    return &run->times;
}

bool run_is_over(const Run *run)
{
    Tick ticks = run->view->tick - run->first_tick;
    return (run->options.has_seconds && ticks >= ticks_from_seconds(run->options.seconds)) ||
           (run->trace && trace_is_broken(run->trace)) ||
           (run->lost_recording && !run->options.is_live);
}

uint64_t run_hash(Run *run)
{
    return world_quick_hash(run->world);
}

void run_save(Run *run, Checkpoint *checkpoint)
{
    uint64_t began_ns = clock_now_ns();
    checkpoint->tick = run->view->tick;
    checkpoint->seed = run->world_options.seed;
    checkpoint_keep_built_in_files(checkpoint, run->unedited);
    checkpoint_keep_scripts(checkpoint, run->scene);
    world_save(run->world, &checkpoint->world);
    bots_save(run->bots, &checkpoint->bots);
    stage_times_lap(&run->times, STAGE_SAVE, &began_ns);
}

Inputs *run_inputs(Run *run)
{
    return &run->inputs;
}

void run_replay_answers(Run *run, const Bytes *answers)
{
    answers_load(&run->storage.replayed, answers);
}

void run_set_bots(Run *run, uint32_t count)
{
    run->options.bots = count;
}

void run_play_bots(Run *run, uint32_t free_seats)
{
    uint64_t began_ns = clock_now_ns();
    uint32_t wanted = run->options.bots < free_seats ? run->options.bots : free_seats;
    wanted = run->view->seats > 0 && run->view->seats < wanted ? run->view->seats : wanted;
    bots_play(run->bots, run->view, wanted, &run->inputs);
    stage_times_lap(&run->times, STAGE_BOTS, &began_ns);
}

const char *run_next_scene(Run *run)
{
    const char *link = run->view->next_scene;
    return link[0] ? scene_link_source(run->scene, link, &run->inputs.arena) : NULL;
}

void run_replace_scene(Run *run, Scene *scene)
{
    ARRAY_PUSH(&run->retired, run->scene);
    ARRAY_PUSH(&run->retired, run->unedited);
    run->scene = scene;
    run->unedited = scene_share(scene);
    run->keeps_world = false;
    world_replace_scene(run->world, scene);
}

void run_forget_rounds(Run *run)
{
    run->forgets_rounds = true;
    world_forget_rounds(run->world);
}

bool run_replace_scripts(Run *run, Scene *edited)
{
    assert(run->retired.count == 0);
    if (scene_structure(edited) != scene_structure(run->scene)) {
        return false;
    }
    ARRAY_PUSH(&run->retired, run->scene);
    run->scene = edited;
    run->keeps_world = true;
    world_replace_scripts(run->world, edited);
    return true;
}

void run_step(Run *run)
{
    run->phase_began_ns = clock_now_ns();
    world_step(run->world, run->inputs.list.items, run->inputs.list.count);
    run_storage_end_step(&run->storage);
}

const View *run_publish(Run *run)
{
    uint64_t began_ns = clock_now_ns();
    run->view = world_publish(run->world);
    stage_times_lap(&run->times, STAGE_PUBLISH, &began_ns);
    if (run->recorder && !run->lost_recording) {
        StepRecord record = {.tick = run->view->tick,
                             .hash = run_hash(run),
                             .inputs = run->inputs.list.items,
                             .input_count = run->inputs.list.count,
                             .answers = &run->storage.answers,
                             .new_scene = run->retired.count > 0 ? run->scene : NULL,
                             .keeps_world = run->keeps_world,
                             .forgets_rounds = run->forgets_rounds};
        recorder_add_step(run->recorder, &record);
        stage_times_lap(&run->times, STAGE_RECORD, &began_ns);
    }
    run->inputs.list.count = run->storage.answers.count = 0;
    run->forgets_rounds = false;
    arena_reset(&run->inputs.arena);
    free_retired_scenes(run);

    memcpy(run->times.stage_ns, run->step_times.stage_ns, PHASE_COUNT * sizeof(uint64_t));
    run->times.ticks++;
    return run->view;
}

static void trace_view(Run *run)
{
    view_trace_events(run->view, run->trace);
    if (trace_state_is_due(run->view->tick, run->options.trace_every)) {
        view_trace_states(run->view, run->trace);
    }
    if (run->options.is_live) {
        trace_flush(run->trace);
    }
}

static void record_view(Run *run)
{
    recorder_add_view(run->recorder, run->view);
    run->lost_recording = recorder_is_broken(run->recorder);
    if (run->lost_recording && run->options.is_live) {
        log_event(run->log, LOG_ERROR, "record_failed", NULL,
                  "cannot write any more of the recording to %s; the game goes on without it",
                  run->options.record_path);
    }
}

void run_report(Run *run)
{
    notices_log(run->view, &run->notice_ration, run->log);
    uint64_t began_ns = clock_now_ns();
    if (run->trace) {
        trace_view(run);
        stage_times_lap(&run->times, STAGE_TRACE, &began_ns);
    }
    if (run->recorder && !run->lost_recording) {
        record_view(run);
        stage_times_lap(&run->times, STAGE_RECORD, &began_ns);
    }
}
