#include "commands/run_flags.h"

#include "os/trace.h"
#include "room/run/bots.h"

enum {
    MOST_THREADS = 256
};

void run_flags_set_up(RunFlags *flags)
{
    RunOptions *options = &flags->options;
    // clang-format off
    *flags = (RunFlags){
        .options = {.trace_every = TRACE_DEFAULT_EVERY},
        .world_table = {
            {"duration", "D", "Stop after this much of the world's time: 90, 150ms, 30s, 5m.",
             .seconds = &options->seconds, .given = &options->has_seconds},
            {"bots", "N", "Bot herders inside the server (0, or 1 with a script).",
             .count = &options->bots, .max = MOST_BOTS, .given = &flags->has_bots},
            {"bot-script", "FILE", "Those bots play by this Lua file, as for drover-bots --script.",
             .text = &flags->bot_script_path},
            {"seed", "N", "The seed of all that is random (the scene's).",
             .wide_count = &options->seed, .given = &options->has_seed},
            {"record", "FILE", "Write a recording, for drover replay and drover-view.",
             .text = &options->record_path},
        },
        .machine_table = {
            {"threads", "N", "Threads (as many as the cores and the CPU quota allow).",
             .count = &options->threads, .min = 1, .max = MOST_THREADS},
            {"simd", NULL, "The flock's instruction set (the widest). All give the same result.",
             .choice = &flags->simd, .choices = SIMD_NAMES, .given = &options->has_simd},
        },
        .trace_table = {
            {"trace", "FILE", "Write what happens as JSON Lines; - is standard output.",
             .text = &options->trace_path},
            {"every", "TICKS", "Trace every actor's state once in so many ticks (30; 0 for never).",
             .count = &options->trace_every},
            {"lifecycle", NULL, "Trace each step of each actor's lifecycle too.",
             .on = &options->trace_lifecycle},
        },
        .result_table = {
            {"json", NULL, "Print the result as one JSON value.", .on = &flags->as_json},
        },
    };
    // clang-format on
}

bool run_flags_settle(RunFlags *flags, const char *program)
{
    RunOptions *options = &flags->options;
    options->simd = (Simd)flags->simd;
    if (options->has_simd && !simd_is_available(options->simd)) {
        flags_complain(program, "this machine cannot run --simd %s; its best is %s",
                       SIMD_NAMES[options->simd], SIMD_NAMES[simd_choose()]);
        return false;
    }
    if (!flags->bot_script_path) {
        return true;
    }
    Error error;
    options->bot_script = &flags->bot_script;
    options->bots = flags->has_bots ? options->bots : 1;
    if (!bot_script_read(&flags->bot_script, flags->bot_script_path, &error)) {
        log_error(&(Log){.program = program}, "%s", error.message);
        return false;
    }
    return true;
}

void run_flags_free(RunFlags *flags)
{
    bot_script_free(&flags->bot_script);
}
