// The flags that every command which runs a world has.

#pragma once

#include "bot_script/bot_script.h"
#include "os/flags.h"
#include "room/run/run.h"

// The tables point into the struct, so it stays where it was set up.
typedef struct RunFlags {
    RunOptions options;
    int simd;
    bool as_json, has_bots;
    const char *bot_script_path;
    BotScript bot_script;
    Flag world_table[6], machine_table[3], trace_table[4], result_table[2];
} RunFlags;

void run_flags_set_up(RunFlags *flags);
// Completes `options` after parsing. False, having complained, if the flags cannot work together.
bool run_flags_settle(RunFlags *flags, const char *program);
// Once the run is over.
void run_flags_free(RunFlags *flags);
