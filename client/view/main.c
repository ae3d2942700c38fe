// drover-view: the desktop client's command line.

#include <signal.h>
#include <sys/stat.h>

#include "client_net/emulator.h"
#include "secure/key_file.h"
#include "view/output/video.h"
#include "view/output/window.h"
#include "view/run.h"

static const char PROGRAM[] = "drover-view";

// Long enough for all that is in sight to arrive.
static const double SCREENSHOT_WAIT_S = 2;

// The flags that are more than a field of the run's options.
typedef struct Arguments {
    const char *address, *size;
    double span_cm;
    FlagTexts overlays;
    Conditions conditions;
    CredentialTexts credentials;
} Arguments;

static bool parse(int argc, char **argv, RunOptions *run, Arguments *arguments, int *status)
{
    SessionOptions *session = &run->client.session;
    const Flag flags[] = {
        {"name", "NAME", "What the others see you as.", .text = &session->name},
        {"team", "TEAM", "The team to join; by default the smallest.", .text = &session->team},
        {"password", "P", "The server's password.", .text = &run->client.password,
         .from_environment = true},
        {"spectate", NULL, "Watch, with no herder.", .on = &session->spectator},
        {"open", "SCENE", "Open a private room with a scene that the server offers, and lead it.",
         .text = &session->new_room.scene, .given = &session->opens_room},
        {"at", "X,Y", "Where a spectator looks first; by default the middle.",
         .point = &session->viewpoint, .given = &session->has_viewpoint},
        {"span", "CM", "How much of the world the picture shows, from top to bottom.",
         .number = &arguments->span_cm, .min = 500, .max = 2 * LIMIT_WORLD_SIDE_CM},
        {"overlay", "NAME",
         "Show neighbours, velocities, routes, cones, outlines, cull or graph. May be repeated.",
         .texts = &arguments->overlays},
        {"size", "WxH", "The size of the window or picture, in pixels (1280x720).",
         .text = &arguments->size},
        {"mute", NULL, "Start with the sound off; M turns it on.", .on = &run->muted},
        {"screenshot", "FILE", "Save the last frame as a PNG.", .text = &run->screenshot},
        {"video", "FILE", "Save every frame as .mp4 or .gif; needs ffmpeg.", .text = &run->video},
        {"duration", "D", "Stop this long after joining.", .seconds = &run->duration_s,
         .min = 0.001},
        {"from", "D", "Start this far into a recording.", .seconds = &run->from_s},
        {0},
    };
    Flag conditions[CONDITION_FLAGS];
    conditions_flags(&arguments->conditions, conditions);
    Flag credentials[CREDENTIAL_FLAGS];
    credentials_flags(&arguments->credentials, credentials);
    const CommandLine line = {
        .program = PROGRAM,
        .usage = "[ADDRESS or FILE] [FLAGS]",
        .description = "Plays or watches the game at HOST[:PORT], by default " ADDRESS_DEFAULT
                       ", or shows a recording.\n"
                       "Press H in the window for the controls. --screenshot and --video need no "
                       "display.\n",
        .examples = "  drover-view 192.168.1.20 --name Ada\n"
                    "  drover-view 'http://192.168.1.20:7777/?room=K7TXQ4'\n"
                    "  drover-view --spectate --video herding.mp4 --duration 20s\n"
                    "  drover-view match.drover\n",
        .tables = {flags, credentials, conditions},
        .argument = &arguments->address,
    };
    return flags_parse(&line, argc, argv, status);
}

static bool read_size(const char *text, RunOptions *run, Error *error)
{
    char *end = NULL;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < 320 || width > 7680 || height < 180 || height > 4320) {
        return error_set(error, "--size must be from 320x180 to 7680x4320, not \"%s\"", text);
    }
    run->width = (int)width;
    run->height = (int)height;
    return true;
}

static bool read_overlay(const char *name, ViewerOptions *viewer, Error *error)
{
    if (strcasecmp(name, "graph") == 0) {
        viewer->graph = true;
        return true;
    }
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        if (strcasecmp(strcasecmp(name, "neighbors") == 0 ? "neighbours" : name,
                       OVERLAY_NAMES[i]) == 0) {
            viewer->overlays |= 1U << i;
            return true;
        }
    }
    return error_set(error,
                     "there is no overlay \"%s\"; there are neighbours, velocities, routes, cones, "
                     "outlines, cull and graph",
                     name);
}

// Whatever is there as a file, or could not be a host's name. A link has "://" in it.
static bool names_a_file(const char *word)
{
    struct stat status;
    const char *extension = strrchr(word, '.');
    return (stat(word, &status) == 0 && S_ISREG(status.st_mode)) ||
           (strchr(word, '/') && !strstr(word, "://")) ||
           (extension && strcasecmp(extension, ".drover") == 0);
}

// Before the run, so that a long one does not end in a typing mistake.
static bool check_outputs(const RunOptions *run, Error *error)
{
    OutputPlan plan = {{{OUTPUT_SCREENSHOT, .path = run->screenshot}, {.path = run->video}},
                       &run->recording,
                       .input_count = run->recording ? 1 : 0};
    return (!run->video || video_choose_kind(&plan.outputs[1], error)) &&
           outputs_check(&plan, error);
}

static bool check_room(const RunOptions *run, Error *error)
{
    const SessionOptions *session = &run->client.session;
    if (session->opens_room && (run->recording || run->client.credentials.room[0])) {
        return error_set(error, "--open makes a new room, so it goes with no %s",
                         run->recording ? "recording" : "--room, and no link with ?room=");
    }
    return session_check_new_room(&session->new_room, error);
}

// Checks what the table of flags cannot, and completes the options.
static bool settle(const Arguments *arguments, RunOptions *run, Error *error)
{
    SessionOptions *session = &run->client.session;
    if (names_a_file(arguments->address)) {
        run->recording = arguments->address;
        session->spectator = true;
    } else if (run->from_s > 0) {
        return error_set(error, "--from is for a recording, and there is no file %s",
                         arguments->address);
    }
    if (session->has_viewpoint && !session->spectator) {
        return error_set(error, "--at needs --spectate; a player's camera follows their herder");
    }
    if (session->team && session->spectator) {
        return error_set(error, "a spectator joins no team; leave out --team or --spectate");
    }
    run->viewer = (ViewerOptions){
        .spectator = session->spectator,
        .has_viewpoint = session->has_viewpoint,
        .viewpoint = session->viewpoint,
        .span_cm = (float)arguments->span_cm,
        .hint = !run->screenshot && !run->video,
        .has_sound = !run->screenshot && !run->video,
        .starts_muted = run->muted,
        .remembers_mutes = true,
    };
    for (uint32_t i = 0; i < arguments->overlays.count; i++) {
        if (!read_overlay(arguments->overlays.items[i], &run->viewer, error)) {
            return false;
        }
    }
    return read_size(arguments->size, run, error) && check_outputs(run, error) &&
           (run->recording || (address_parse(arguments->address, &run->client.address, error) &&
                               credentials_read(arguments->credentials, arguments->address,
                                                &run->client.credentials, error))) &&
           check_room(run, error);
}

static bool choose_output(RunOptions *run, Error *error)
{
    // This also turns SIGINT and SIGTERM into a request to quit.
    if (SDL_Init(SDL_INIT_EVENTS) != 0) {
        return error_set(error, "cannot start SDL: %s", SDL_GetError());
    }
    if (run->recording && (run->screenshot || run->video)) {
        return true;
    }
    run->windowed = window_has_display();
    if (run->windowed) {
        // Where this fails there are no gamepads, and the game goes on.
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    } else if (!run->screenshot && !run->video) {
        return error_set(error, "there is no display to open a window on; "
                                "--screenshot FILE and --video FILE work without one");
    } else if (!run->video && run->duration_s == 0) {
        run->duration_s = SCREENSHOT_WAIT_S;
    }
    return true;
}

static bool load_identity(ClientOptions *client, const Log *log, Error *error)
{
    if (!client_prepare(error)) {
        return false;
    }
    KeyFileResult result = key_file_open_users("player.key", &client->identity, error);
    if (result == KEY_FILE_UNWRITABLE) {
        log_warning(log, "%s. Servers will take you for a new player each time", error->message);
        client->identity = key_pair_random();
    }
    client->has_identity = true;
    return result != KEY_FILE_BAD;
}

static ExitStatus connect_and_run(RunOptions *run, const Conditions *conditions, Viewer *viewer,
                                  const Log *log)
{
    Error error;
    Emulator *emulator = NULL;
    if (!load_identity(&run->client, log, &error) ||
        !address_resolve(&run->client.address, &error) ||
        (!conditions_are_perfect(conditions) &&
         !(emulator = emulator_start(conditions, &run->client.address, &error)))) {
        log_error(log, "%s", error.message);
        return EXIT_FAILED;
    }
    ExitStatus status = run_live(run, viewer, log);
    emulator_stop(emulator);
    return status;
}

static ExitStatus view(RunOptions *run, const Conditions *conditions)
{
    const Log log = {.program = PROGRAM};
    Error error;
    Viewer viewer;
    ExitStatus status = EXIT_FAILED;
    if (choose_output(run, &error) &&
        viewer_open(&viewer, &run->viewer, run->width, run->height, &error)) {
        status = run->recording ? run_recording(run, &viewer, &log)
                                : connect_and_run(run, conditions, &viewer, &log);
        viewer_close(&viewer);
    } else {
        log_error(&log, "%s", error.message);
    }
    SDL_Quit();
    return status;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    RunOptions run = {0};
    Arguments arguments = {.address = ADDRESS_DEFAULT, .size = "1280x720"};
    int status = EXIT_DONE;
    if (parse(argc, argv, &run, &arguments, &status)) {
        Error error;
        status = settle(&arguments, &run, &error) ? (int)view(&run, &arguments.conditions)
                                                  : flags_complain(PROGRAM, "%s", error.message);
    }
    ARRAY_FREE(&arguments.overlays);
    return status;
}
