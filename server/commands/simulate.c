// drover simulate: the same ticks as a server's, one straight after another.

#include "commands/commands.h"
#include "commands/progress.h"
#include "commands/run_flags.h"
#include "commands/run_result.h"
#include "os/interrupt.h"
#include "room/run/scene_open.h"

static void change_scene_if_asked(Run *run, const Log *log)
{
    const char *source = run_next_scene(run);
    Scene *scene = source ? scene_open_next(source, log) : NULL;
    if (scene) {
        run_replace_scene(run, scene);
    }
}

static void tick_until_over(Run *run, const RunOptions *options, const Interrupt *interrupt,
                            const Log *log)
{
    double ticks = (double)ticks_from_seconds(options->seconds);
    Progress progress = progress_start(options);
    while (!run_is_over(run) && !interrupt_signal(interrupt)) {
        change_scene_if_asked(run, log);
        run_play_bots(run, options->bots);
        progress_tick(&progress, run, (double)run_view(run)->tick / ticks);
    }
    status_line_clear(&progress.line);
}

static int simulate(Scene *scene, const RunOptions *options, bool as_json, const Log *log)
{
    Error error;
    Interrupt *interrupt = interrupt_create();
    Workers *workers = run_create_workers(options);
    Run *run = run_create(scene, options, workers, log, &error);
    RunResult result;
    int status = EXIT_BAD_INPUT;
    if (run) {
        tick_until_over(run, options, interrupt, log);
        status = run_finish(run, &result, &error) ? EXIT_DONE : EXIT_FAILED;
    }
    if (status != EXIT_DONE) {
        log_error(log, "%s", error.message);
    } else {
        run_result_print(&result, options, as_json);
        status = options->scorecard && options->scorecard->failed > 0 ? EXIT_UNMET : status;
    }
    status = flags_finish_output(log->program, status);
    workers_destroy(workers);
    interrupt_destroy(interrupt);
    return status;
}

static int check_and_simulate(RunFlags *run, const char *scene_name, const char *program)
{
    if (!run_flags_settle(run, program)) {
        return EXIT_BAD_INPUT;
    }
    if (!run->options.has_seconds) {
        return flags_complain(program, "say how long to run, as in --duration 30s");
    }
    Scene *scene = scene_open(scene_name, &(Log){.program = program});
    if (!scene) {
        return EXIT_BAD_INPUT;
    }
    StatusLine line = status_line_start(run_traces_to_output(&run->options));
    Log log = run->options.bot_script ? status_line_log(&line, program) : (Log){.program = program};
    run->options.scorecard = run->options.bot_script ? MEMORY_NEW(Scorecard) : NULL;
    int status = simulate(scene, &run->options, run->as_json, &log);
    free(run->options.scorecard);
    return status;
}

int command_simulate(int argc, char **argv)
{
    const char *scene_name = DEFAULT_SCENE;
    RunFlags run;
    run_flags_set_up(&run);
    CommandLine line = {
        .program = "drover simulate",
        .usage = "[SCENE] --duration D [FLAGS]",
        .description =
            "Runs a world with no network, as fast as it can. The same scene, seed and "
            "bots always\ngive the same result. SCENE is a file or a built-in name "
            "(" DEFAULT_SCENE ").\n"
            "With --bot-script, the exit status is 99 if one of the script's checks failed.\n",
        .examples = "  drover simulate --bots 2 --duration 5m\n"
                    "  drover simulate yard.yaml --duration 30s --trace - --every 0\n"
                    "  drover simulate game.yaml --bot-script bot.lua --bots 4 --duration 5m\n",
        .tables = {run.world_table, run.machine_table, run.trace_table, run.result_table},
        .argument = &scene_name,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    status = check_and_simulate(&run, scene_name, line.program);
    run_flags_free(&run);
    return status;
}
