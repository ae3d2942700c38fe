// drover serve: turns flags into the host's options.

#include "commands/commands.h"
#include "commands/run_flags.h"
#include "host/host.h"
#include "os/huge_pages.h"
#include "scene/scene.h"

#define PROGRAM "drover serve"

typedef struct ServeFlags {
    HostOptions options;
    RunFlags run;
    int log_format;
    bool has_admin_port;
} ServeFlags;

enum {
    // A smaller server would pay some megabytes for them, and gain nothing.
    FEWEST_PLAYERS_FOR_HUGE_PAGES = 250
};

static bool parse(ServeFlags *flags, int argc, char **argv, int *status)
{
    HostOptions *options = &flags->options;
    const Flag table[] = {
        {"bind", "ADDRESS", "Listen on this address (127.0.0.1); 0.0.0.0 lets other machines in.",
         .text = &options->ports.bind},
        {"port", "N", "UDP for drover-view and TCP for browsers (7777); 0 takes free ports.",
         .count = &options->ports.port, .max = UINT16_MAX},
        {"public-url", "URL", "The link to give friends, if a proxy or a router is in between.",
         .text = &options->ports.web.public_url},
        {"trust-proxy", NULL, "Take browsers' addresses from a proxy's X-Forwarded-For.",
         .on = &options->ports.web.trust_proxy},
        {"allow-origin", "ORIGIN", "Let this site's pages connect too. May be repeated.",
         .texts = &options->ports.web.allowed_origins},
        {"max-players", "N", "Seats for players and spectators, in all rooms (64). Bots give way.",
         .count = &options->rules.max_players, .min = 1, .max = LIMIT_SERVER_CONNECTIONS},
        {"max-rooms", "N", "Worlds at once (1). Above that, visitors can open rooms.",
         .count = &options->max_rooms, .min = 1, .max = LIMIT_ROOMS},
        {"max-per-address", "N", "Connections from one address (16); loopback is exempt.",
         .count = &options->rules.max_per_address, .min = 1, .max = LIMIT_SERVER_CONNECTIONS},
        {"password", "P", "Let in only those who have this. DROVER_PASSWORD keeps it out of ps.",
         .text = &options->rules.password},
        {"token-secret", "S", "Let in only those with a JSON Web Token signed with this (HS256).",
         .text = &options->rules.token_secret},
        {"allow-plain", NULL, "Let in unencrypted clients from any address, not only loopback.",
         .on = &options->rules.allow_plain},
        {"admin-bind", "ADDRESS", "Where the admin port listens (127.0.0.1).",
         .text = &options->admin.bind},
        {"admin-port", "N", "TCP for health, metrics and the admin page (--port + 1).",
         .count = &options->admin.port, .max = UINT16_MAX, .given = &flags->has_admin_port},
        {"admin-token", "T", "Guards the admin API (a random one, printed at start).",
         .text = &options->admin.token},
        {"state", "DIR", "Keep checkpoints and scripts' storage in this folder, and resume.",
         .text = &options->room.state_path},
        {"save-every", "D", "The time between checkpoints (10s).",
         .seconds = &options->room.save_seconds},
        {"watch", NULL, "Take edits at once. The game goes on if only scripts have changed.",
         .on = &options->watch},
        {"audit", NULL, "Let drover-bots --audit ask for the true state, which would help a cheat.",
         .on = &options->room.audit},
        {"agones", NULL, "Report to an Agones sidecar, and on SIGTERM let the round finish.",
         .on = &options->agones},
        {"log", NULL, "The form of the log, on standard error (text).",
         .choice = &flags->log_format, .choices = LOG_FORMAT_NAMES},
        {0},
    };
    CommandLine line = {
        .program = PROGRAM,
        .usage = "[SCENE...] [FLAGS]",
        .description =
            "Hosts a world. SCENE is a file or a built-in name (" DEFAULT_SCENE ").\n"
            "The first is the room \"main\". All are on offer, for votes and for new rooms.\n",
        .examples = "  drover serve --bots 2 --bind 0.0.0.0\n"
                    "  drover serve yard.yaml --watch\n"
                    "  drover serve meadow derby --max-rooms 20 --max-players 200\n",
        .tables = {table, flags->run.world_table, flags->run.machine_table, flags->run.trace_table},
        .arguments = &options->scenes,
        .from_environment = true,
    };
    return flags_parse(&line, argc, argv, status);
}

static bool has_scene_file(const HostOptions *options)
{
    bool has_file = false;
    for (uint32_t i = 0; i < options->scenes.count; i++) {
        has_file |= !scene_is_builtin(options->scenes.items[i]);
    }
    return has_file;
}

// Returns the exit status.
static int check_texts(const HostOptions *options)
{
    if (options->ports.web.public_url && !web_is_url(options->ports.web.public_url)) {
        return flags_complain(PROGRAM, "--public-url must start with https:// or http://");
    }
    for (uint32_t i = 0; i < options->ports.web.allowed_origins.count; i++) {
        const char *origin = options->ports.web.allowed_origins.items[i];
        if (!web_is_url(origin) && strcmp(origin, "*") != 0) {
            return flags_complain(
                PROGRAM, "--allow-origin must be like https://example.com, or *, not \"%s\"",
                origin);
        }
    }
    const char *secret = options->rules.token_secret;
    if (secret && !secret[0]) {
        return flags_complain(PROGRAM, "--token-secret is empty, so anyone could sign a token");
    }
    return EXIT_DONE;
}

// It also turns off a --watch that has nothing to watch.
static void warn_of_doubts(HostOptions *options, const Log *log)
{
    const char *secret = options->rules.token_secret;
    if (secret && strlen(secret) < 32) {
        log_warning(log, "whoever has one token can try guesses at --token-secret; make it 32 "
                         "random bytes or more");
    }
    if (options->watch && !has_scene_file(options)) {
        log_warning(log, "%s is built in, so --watch has no file to watch",
                    options->scenes.count > 0 ? options->scenes.items[0] : DEFAULT_SCENE);
        options->watch = false;
    }
    if (options->max_rooms == 1 && options->rules.max_players > LIMIT_CONNECTIONS) {
        log_warning(log, "a room has at most %d seats; --max-rooms adds more rooms",
                    LIMIT_CONNECTIONS);
    }
    if (options->room.run.bots > options->rules.max_players) {
        log_warning(log, "only %u of the %u bots have a seat; --max-players adds more",
                    options->rules.max_players, options->room.run.bots);
    }
}

static int check_and_serve(ServeFlags *flags)
{
    HostOptions *options = &flags->options;
    if (!run_flags_settle(&flags->run, PROGRAM)) {
        return EXIT_BAD_INPUT;
    }
    options->room.run = flags->run.options;
    options->room.run.is_live = true;
    uint32_t seats = options->rules.max_players;
    options->room.seats = seats < LIMIT_CONNECTIONS ? seats : LIMIT_CONNECTIONS;
    options->ports.web.room_files =
        (options->max_rooms - 1) * (!!options->room.state_path + !!options->room.run.record_path);
    if (!flags->has_admin_port && options->ports.port == UINT16_MAX) {
        return flags_complain(PROGRAM, "there is no port above %d, so give --admin-port",
                              UINT16_MAX);
    }
    if (!flags->has_admin_port) {
        options->admin.port = options->ports.port == 0 ? 0 : options->ports.port + 1;
    }
    int status = check_texts(options);
    if (status != EXIT_DONE) {
        return status;
    }
    Log log = {.program = PROGRAM, .format = (LogFormat)flags->log_format};
    warn_of_doubts(options, &log);
    return host_serve(options, &log);
}

int command_serve(int argc, char **argv)
{
    ServeFlags flags = {.options = {
                            .default_scene = DEFAULT_SCENE,
                            .max_rooms = 1,
                            .ports = {.bind = "127.0.0.1", .port = 7777},
                            .admin.bind = "127.0.0.1",
                            .room.save_seconds = 10,
                            .rules = {.max_players = 64, .max_per_address = 16},
                        }};
    run_flags_set_up(&flags.run);
    int status;
    if (parse(&flags, argc, argv, &status)) {
        if (flags.options.rules.max_players >= FEWEST_PLAYERS_FOR_HUGE_PAGES) {
            huge_pages_restart(argc, argv);
        }
        status = check_and_serve(&flags);
    }
    run_flags_free(&flags.run);
    ARRAY_FREE(&flags.options.scenes);
    ARRAY_FREE(&flags.options.ports.web.allowed_origins);
    return status;
}
