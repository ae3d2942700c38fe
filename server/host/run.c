// The step and the report share nothing but the view, which only publishing changes.

#include "host/run.h"

#include "common/clock.h"
#include "common/cores.h"
#include "common/memory.h"
#include "host/bots.h"
#include "host/view_trace.h"
#include "scene/scene.h"

struct Run {
    RunOptions options;
    const Log *log;
    Scene *scene;
    ARRAY(Scene *) retired; // which the world may use until its next step is published
    WorldOptions world_options;
    World *world;
    const View *view;
    Tick first_tick;
    Bots *bots;
    Inputs inputs;
    Trace *trace;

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
    WorldOptions chosen = world_default_options(run->scene);
    chosen.seed = options->has_seed ? options->seed : chosen.seed;
    chosen.simd = options->has_simd ? options->simd : chosen.simd;
    chosen.workers = workers;
    chosen.report_spawns = run->trace != NULL;
    chosen.report_lifecycle = run->trace && options->trace_lifecycle;
    chosen.phase_ended = time_phase;
    chosen.context = run;
    return chosen;
}

Run *run_create(Scene *scene, const RunOptions *options, Workers *workers, const Log *log,
                Error *error)
{
    Trace *trace = options->trace_path ? trace_open(options->trace_path, error) : NULL;
    if (options->trace_path && !trace) {
        scene_free(scene);
        return NULL;
    }
    Run *run = MEMORY_NEW(Run);
    *run = (Run){.options = *options, .log = log, .scene = scene, .trace = trace};
    run->world_options = choose_world_options(run, workers);
    run->world = world_create(scene, &run->world_options);
    run->view = world_publish(run->world);
    run->first_tick = run->view->tick;
    run->bots = bots_create(run->world_options.seed, run->view);
    run_report(run);
    run->times = run->step_times = (StageTimes){0};
    return run;
}

static void free_retired_scenes(Run *run)
{
    while (run->retired.count > 0) {
        scene_free(run->retired.items[--run->retired.count]);
    }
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
    world_shut_down(run->world);
    run->view = world_publish(run->world);
    run->options.trace_every = 0;
    run_report(run);
    bool complete = trace_close(run->trace, error);

    bots_destroy(run->bots);
    world_destroy(run->world);
    free_retired_scenes(run);
    ARRAY_FREE(&run->retired);
    scene_free(run->scene);
    ARRAY_FREE(&run->inputs.list);
    arena_free(&run->inputs.arena);
    free(run);
    return complete;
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
           (run->trace && trace_is_broken(run->trace));
}

Inputs *run_inputs(Run *run)
{
    return &run->inputs;
}

void run_play_bots(Run *run, uint32_t free_seats)
{
    uint64_t began_ns = clock_now_ns();
    uint32_t wanted = run->options.bots < free_seats ? run->options.bots : free_seats;
    bots_play(run->bots, run->view, wanted, &run->inputs);
    stage_times_lap(&run->times, STAGE_BOTS, &began_ns);
}

void run_replace_scene(Run *run, Scene *scene)
{
    ARRAY_PUSH(&run->retired, run->scene);
    run->scene = scene;
    world_replace_scene(run->world, scene);
}

void run_step(Run *run)
{
    run->phase_began_ns = clock_now_ns();
    world_step(run->world, run->inputs.list.items, run->inputs.list.count);
}

const View *run_publish(Run *run)
{
    uint64_t began_ns = clock_now_ns();
    run->view = world_publish(run->world);
    run->inputs.list.count = 0;
    arena_reset(&run->inputs.arena);
    free_retired_scenes(run);

    memcpy(run->times.stage_ns, run->step_times.stage_ns, PHASE_COUNT * sizeof(uint64_t));
    run->times.ticks++;
    stage_times_lap(&run->times, STAGE_PUBLISH, &began_ns);
    return run->view;
}

void run_report(Run *run)
{
    view_log_faults(run->view, run->log);
    if (!run->trace) {
        return;
    }
    uint64_t began_ns = clock_now_ns();
    view_trace_events(run->view, run->trace);
    if (trace_state_is_due(run->view->tick, run->options.trace_every)) {
        view_trace_states(run->view, run->trace);
    }
    if (run->options.trace_is_live) {
        trace_flush(run->trace);
    }
    stage_times_lap(&run->times, STAGE_TRACE, &began_ns);
}
