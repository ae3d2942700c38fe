// drover serve: turns flags into the host's options.

#include "commands/commands.h"
#include "commands/run_flags.h"
#include "host/host.h"
#include "scene/scene.h"

static bool is_built_in(const char *scene_name)
{
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        if (strcmp(scene_name, scene_builtin_name(i)) == 0) {
            return true;
        }
    }
    return false;
}

int command_serve(int argc, char **argv)
{
    HostOptions options = {.scene_name = DEFAULT_SCENE,
                           .bind = "127.0.0.1",
                           .port = 7777,
                           .save_seconds = 10,
                           .agones_empty_seconds = 30,
                           .rules = {.max_players = 64, .max_per_address = 16}};
    int log_format = LOG_TEXT;
    RunFlags run;
    run_flags_set_up(&run);
    const Flag flags[] = {
        {"bind", "ADDRESS", "Listen on this address (127.0.0.1); 0.0.0.0 lets other machines in.",
         .text = &options.bind},
        {"port", "N", "Listen on this port (7777); 0 takes a free one.", .count = &options.port,
         .max = UINT16_MAX},
        {"max-players", "N", "Seats for players and spectators (64). Bots give theirs up.",
         .count = &options.rules.max_players, .min = 1, .max = LIMIT_CONNECTIONS},
        {"max-per-address", "N", "Connections from one address (16); loopback is exempt.",
         .count = &options.rules.max_per_address, .min = 1, .max = LIMIT_CONNECTIONS},
        {"password", "P", "Let in only those who have this. DROVER_PASSWORD keeps it out of ps.",
         .text = &options.rules.password},
        {"state", "DIR", "Keep checkpoints in this folder, and resume from them.",
         .text = &options.state_path},
        {"save-every", "D", "The time between checkpoints (10s).",
         .seconds = &options.save_seconds},
        {"watch", NULL, "Load the scene again when its files change, keeping the players.",
         .on = &options.watch},
        {"audit", NULL, "Let drover-bots --audit ask for the true state, which would help a cheat.",
         .on = &options.rules.audit},
        {"agones", NULL, "Report to an Agones sidecar, and on SIGTERM let the round finish.",
         .on = &options.agones},
        {"agones-empty", "D", "Once allocated, stop after so long with no player (30s).",
         .seconds = &options.agones_empty_seconds},
        {"log", NULL, "The form of the log, on standard error (text).", .choice = &log_format,
         .choices = LOG_FORMAT_NAMES},
        {0},
    };
    CommandLine line = {
        .program = "drover serve",
        .usage = "[SCENE] [FLAGS]",
        .description = "Hosts a world. SCENE is a file or a built-in name (" DEFAULT_SCENE ").\n",
        .examples = "  drover serve --bots 2 --bind 0.0.0.0\n"
                    "  drover serve yard.yaml --watch\n",
        .tables = {flags, run.world_table, run.machine_table, run.trace_table},
        .argument = &options.scene_name,
        .from_environment = true,
    };
    int status;
    if (!flags_parse(&line, argc, argv, &status)) {
        return status;
    }
    if (!run_flags_settle(&run, line.program)) {
        return EXIT_BAD_INPUT;
    }
    options.run = run.options;
    options.run.is_live = true;

    Log log = {line.program, (LogFormat)log_format};
    if (options.watch && is_built_in(options.scene_name)) {
        log_warning(&log, "%s is built in, so --watch has no file to watch", options.scene_name);
        options.watch = false;
    }
    if (options.run.bots > options.rules.max_players) {
        log_warning(&log, "only %u of the %u bots have a seat; --max-players adds more",
                    options.rules.max_players, options.run.bots);
    }
    return host_serve(&options, &log);
}
