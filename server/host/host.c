// Sets the server up and takes it down. The ports are taken and the outputs checked before any file
// is touched, so that a server that is refused leaves all as it was.

#include "host/host.h"

#include "base/memory.h"
#include "gateway/enet_listener.h"
#include "host/admin/admin.h"
#include "host/announce.h"
#include "host/keeping.h"
#include "host/log_backlog.h"
#include "host/loop.h"
#include "room/run/bots.h"
#include "room/run/scene_open.h"
#include "room/run/status.h"

static bool add_listener(Host *host, Listener *listener)
{
    if (listener) {
        ARRAY_PUSH(&host->listeners, listener);
    }
    return listener != NULL;
}

static bool open_ports(Host *host, Error *error)
{
    const HostOptions *options = host->options;
    host->port = host->web_port = (uint16_t)options->port;
    return address_resolve(options->bind, "--bind", &host->bound, error) &&
           add_listener(host, enet_listener_open(host->bound, &host->port, host->gateway, host->log,
                                                 error)) &&
           add_listener(host, web_listener_open(&host->loop, host->bound, &host->web_port,
                                                &options->web, host->gateway, host->log, error)) &&
           admin_open(host, error);
}

static void close_ports(Host *host)
{
    http_close(host->admin);
    host->admin = NULL;
    while (host->listeners.count > 0) {
        Listener *listener = host->listeners.items[--host->listeners.count];
        listener->destroy(listener);
    }
    ARRAY_FREE(&host->listeners);
}

static bool play(Host *host, Error *error)
{
    const HostOptions *options = host->options;
    players_publish(host->players, run_view(host->run));
    host->stepper = workers_count(host->workers) > 1 ? stepper_create(host->run) : NULL;
    if (options->watch) {
        host->watch =
            watch_create(&host->loop, options->scene_name, run_scene(host->run), host->log);
    }
    if (options->agones) {
        host->agones = agones_create(options->rules.max_players, host->log);
    }
    keeping_save(host);
    announce_listening(host);

    loop_run(host);

    keeping_save(host);
    watch_close(host->watch);
    close_ports(host);
    stepper_destroy(host->stepper);
    char game[STATUS_TEXT_CAPACITY];
    status_describe_game(run_view(host->run), game);
    RunResult result;
    bool complete = run_finish(host->run, &result, error);
    announce_stopped(host, &result, game);
    return complete;
}

// Takes the scene.
static ExitStatus listen_and_play(Host *host, Scene *scene, Error *error)
{
    Checkpoint checkpoint = {0};
    ExitStatus status =
        open_ports(host, error) ? keeping_load(host, &scene, &checkpoint, error) : EXIT_FAILED;
    if (status != EXIT_DONE) {
        checkpoint_free(&checkpoint);
        scene_free(scene);
        return status;
    }
    RunOptions run_options = host->options->run;
    run_options.resume = &checkpoint;
    host->run = run_create(scene, &run_options, host->workers, host->log, error);
    if (host->run) {
        keeping_resume(host, &checkpoint);
    }
    checkpoint_free(&checkpoint);
    if (!host->run) {
        return EXIT_BAD_INPUT;
    }
    return play(host, error) ? EXIT_DONE : EXIT_FAILED;
}

// Takes the scene.
static ExitStatus serve(const HostOptions *options, Scene *scene, const Log *log)
{
    Host *host = MEMORY_NEW(Host);
    *host = (Host){.options = options, .log = log};
    int failure = sodium_init() < 0 ? UV_ENOSYS : uv_loop_init(&host->loop);
    if (failure) {
        log_error(log, "cannot start: %s", uv_strerror(failure));
        scene_free(scene);
        free(host);
        return EXIT_FAILED;
    }
    host->interrupt = interrupt_create();
    host->workers = run_create_workers(&options->run);
    PlayersOptions players = {replication_default_options(), MOST_BOTS + 1, options->audit};
    players.replication.max_connections = options->rules.max_players;
    players.replication.workers = host->workers;
    host->players = players_create(&players);
    host->gateway = gateway_create(&options->rules, host->players, log);

    Error error;
    ExitStatus status = listen_and_play(host, scene, &error);
    if (status != EXIT_DONE) {
        log_error(log, "%s", error.message);
    }
    if (!state_folder_close(host->state)) {
        log_error(log, "the last checkpoint could not be saved");
        status = EXIT_FAILED;
    }

    close_ports(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    agones_destroy(host->agones);
    control_free(&host->control);
    gateway_destroy(host->gateway);
    players_destroy(host->players);
    workers_destroy(host->workers);
    interrupt_destroy(host->interrupt);
    free(host);
    return status;
}

ExitStatus host_serve(const HostOptions *options, const Log *log)
{
    Scene *scene = scene_open(options->scene_name, log);
    if (!scene) {
        return EXIT_BAD_INPUT;
    }
    Log live_log = log_backlog_open(log);
    ExitStatus status = serve(options, scene, &live_log);
    log_backlog_close(&live_log);
    return status;
}
