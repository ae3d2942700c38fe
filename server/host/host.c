// Sets the server up, runs its loop and takes it down, all on one thread. The ports are taken and
// the outputs checked before any file is touched, so that a server that is refused leaves all as it
// was.

#include "host/host.h"

#include "host/announce.h"
#include "host/log_backlog.h"
#include "host/server_key.h"
#include "host/watch.h"
#include "ops/agones/agones.h"
#include "os/interrupt.h"
#include "room/run/scene_open.h"
#include "room/run/status.h"

#define GOODBYE_NS NS_PER_SECOND

enum {
    GOODBYE_POLL_MS = 5,
    READ_AHEAD_MS = 2,
};

typedef struct Host {
    const HostOptions *options;
    const Log *log;
    Interrupt *interrupt;
    Room *room;
    Gateway *gateway;
    Ports ports;
    Admin admin;
    Watch *watch;   // null without --watch
    Agones *agones; // null without --agones
    StatusLine status_line;

    uv_loop_t loop;
    uv_timer_t timer;
    uv_idle_t idle;
    bool is_stopping;     // for a signal, or for Agones
    uint64_t leave_by_ns; // once the room is over
} Host;

static void reload_scene(Host *host)
{
    bool may_reload = host->watch && !room_status(host->room)->is_paused;
    Scene *scene = may_reload ? watch_take_scene(host->watch) : NULL;
    if (scene) {
        room_start_over(host->room, scene);
        log_event(host->log, LOG_INFO, "reloaded", NULL, "Loaded %s again",
                  host->options->scene_name);
    }
}

static bool should_stop(Host *host)
{
    int signal = interrupt_signal(host->interrupt);
    return host->agones ? agones_update(host->agones, run_view(room_run(host->room)),
                                        gateway_status(host->gateway).replication.players +
                                            players_awaited(room_players(host->room)),
                                        signal)
                        : signal != 0;
}

static void tick(Host *host)
{
    uint64_t began_ns = clock_now_ns();
    ports_receive(&host->ports);
    reload_scene(host);
    room_tick(host->room, began_ns);
    gateway_tick(host->gateway);
    ports_flush(&host->ports);
    room_end_tick(host->room);

    if (!host->is_stopping && should_stop(host)) {
        host->is_stopping = true;
        room_stop(host->room);
    }
    announce_status(&host->status_line, host->room, host->gateway, host->log);
    log_backlog_flush(host->log);
}

static void close_clients(uv_timer_t *timer)
{
    Host *host = timer->data;
    ports_receive(&host->ports);
    gateway_close_all(host->gateway);
    ports_flush(&host->ports);
    if (ports_are_idle(&host->ports) || clock_now_ns() > host->leave_by_ns) {
        uv_close((uv_handle_t *)&host->timer, NULL);
        uv_close((uv_handle_t *)&host->idle, NULL);
        uv_stop(&host->loop);
    }
}

static void await_next_tick(Host *host);

static void on_read_ahead(uv_timer_t *timer)
{
    Host *host = timer->data;
    Listener *flooded = ports_find_flooded(&host->ports);
    flooded->read_ahead(flooded);
    await_next_tick(host);
}

static void on_timer(uv_timer_t *timer)
{
    tick(timer->data);
    await_next_tick(timer->data);
}

static void on_idle(uv_idle_t *idle)
{
    uv_idle_stop(idle);
    tick(idle->data);
    await_next_tick(idle->data);
}

// A repeating timer drifts, so each deadline gets a timer of its own. A tick that is due already
// waits for the loop's idle turn, since a timer of 0 would keep the loop from its sockets.
static void await_next_tick(Host *host)
{
    uv_update_time(&host->loop);
    uint64_t now_ns = clock_now_ns();
    uint64_t due_ns = tick_clock_due_ns(&room_status(host->room)->clock);
    if (room_is_over(host->room)) {
        host->leave_by_ns = now_ns + GOODBYE_NS;
        uv_timer_start(&host->timer, close_clients, 0, GOODBYE_POLL_MS);
    } else if (due_ns <= now_ns) {
        uv_idle_start(&host->idle, on_idle);
    } else if (due_ns - now_ns > NS_PER_MS * 2 * READ_AHEAD_MS &&
               ports_find_flooded(&host->ports)) {
        uv_timer_start(&host->timer, on_read_ahead, READ_AHEAD_MS, 0);
    } else {
        uv_timer_start(&host->timer, on_timer, (due_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS, 0);
    }
}

static void close_ports(Host *host)
{
    admin_close(&host->admin);
    ports_close(&host->ports);
}

// Returns when the room is over and the clients have been told. False if output was lost.
static bool play(Host *host, Error *error)
{
    const HostOptions *options = host->options;
    const Run *run = room_run(host->room);
    access_unpack_bans(gateway_access(host->gateway), room_saved_bans(host->room));
    if (options->watch) {
        host->watch = watch_create(&host->loop, options->scene_name, run_scene(run), host->log);
    }
    if (options->agones) {
        host->agones = agones_create(options->rules.max_players, host->log);
    }
    announce_listening(run, &host->ports, &host->admin, host->log);

    uv_timer_init(&host->loop, &host->timer);
    uv_idle_init(&host->loop, &host->idle);
    host->timer.data = host->idle.data = host;
    host->status_line.last.at_ns = room_status(host->room)->clock.start_ns;
    await_next_tick(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);

    watch_close(host->watch);
    close_ports(host);
    char game[STATUS_TEXT_CAPACITY];
    status_describe_game(run_view(run), game);
    RunResult result;
    bool is_complete = room_finish(host->room, &result, error);
    announce_stopped(host->room, &result, game, host->log);
    return is_complete;
}

// Takes the scene.
static ExitStatus listen_and_play(Host *host, Scene *scene, Error *error)
{
    if (!ports_open(&host->ports, &host->loop, host->gateway, host->log, error) ||
        !admin_open(&host->admin, &host->loop, &host->options->admin, error)) {
        scene_free(scene);
        return EXIT_FAILED;
    }
    ExitStatus status = room_start(host->room, scene, error);
    if (status != EXIT_DONE) {
        return status;
    }
    if (!server_key_load(host->gateway, host->options->room.state_path, host->log, error)) {
        room_finish(host->room, &(RunResult){0}, &(Error){0});
        return EXIT_FAILED;
    }
    return play(host, error) ? EXIT_DONE : EXIT_FAILED;
}

// Takes the scene.
static ExitStatus serve(const HostOptions *options, Scene *scene, const Log *log)
{
    Host host = {.options = options, .log = log, .ports.options = &options->ports};
    int failure = sodium_init() < 0 ? UV_ENOSYS : uv_loop_init(&host.loop);
    if (failure) {
        log_error(log, "cannot start: %s", uv_strerror(failure));
        scene_free(scene);
        return EXIT_FAILED;
    }
    host.interrupt = interrupt_create();
    Workers *workers = run_create_workers(&options->room.run);
    host.room = room_create(&options->room, workers, log);
    host.gateway = gateway_create(&options->rules, room_players(host.room), log);
    host.admin = (Admin){.room = host.room, .gateway = host.gateway, .log = log};

    Error error;
    ExitStatus status = listen_and_play(&host, scene, &error);
    if (status != EXIT_DONE) {
        log_error(log, "%s", error.message);
    }
    close_ports(&host);
    uv_run(&host.loop, UV_RUN_DEFAULT);
    uv_loop_close(&host.loop);
    gateway_destroy(host.gateway);
    if (!room_destroy(host.room)) {
        log_error(log, "the last checkpoint could not be saved");
        status = EXIT_FAILED;
    }
    agones_destroy(host.agones);
    workers_destroy(workers);
    interrupt_destroy(host.interrupt);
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
