// Sets the server up, runs its loop and takes it down, on the one thread that has the sockets.
// The ports are taken and
// the outputs checked before any file is touched, so that a server that is refused leaves all as it
// was.

#include "host/host.h"

#include "host/announce.h"
#include "host/game_store.h"
#include "host/log_backlog.h"
#include "host/server_key.h"
#include "host/watch.h"
#include "lobby/visitors.h"
#include "ops/agones/agones.h"
#include "os/interrupt.h"
#include "room/run/scene_open.h"
#include "room/run/status.h"

#define GOODBYE_NS NS_PER_SECOND

enum {
    GOODBYE_POLL_MS = 5,
    READ_AHEAD_MS = 2,
    COLLECT_MS = 3,
};

typedef struct Host {
    const HostOptions *options;
    const Log *log;
    Interrupt *interrupt;
    Offers *offers;
    Lobby *lobby;
    Room
        *room; // the main one; it is at rest before the loop, after it, and when it has just ticked
    Gateway *gateway;
    Ports ports;
    Admin admin;
    ARRAY(Watch *) watches; // with --watch, one for each offer; null for a built-in one
    Agones *agones;         // null without --agones
    StatusLine status_line;

    uv_loop_t loop;
    uv_timer_t timer;
    uv_idle_t idle;
    uv_async_t finished;  // jobs have
    bool is_stopping;     // for a signal, or for Agones
    uint64_t leave_by_ns; // once the rooms are over
} Host;

// Adds those that are not watched yet: at first all, and later any that a game has gone on to.
static void watch_scenes(Host *host)
{
    const Offer *offer;
    for (uint32_t i = host->watches.count; (offer = offers_known_at(host->offers, i)); i++) {
        Scene *scene = offers_share(host->offers, offer);
        Watch *watch = scene_is_builtin(offer->source)
                           ? NULL
                           : watch_create(&host->loop, offer->source, scene, host->log);
        ARRAY_PUSH(&host->watches, watch);
        scene_free(scene);
    }
}

static void reload_scenes(Host *host)
{
    if (host->options->watch) {
        watch_scenes(host);
    }
    const RoomSummary *main_room = &lobby_room(host->lobby, 0)->summary;
    for (uint32_t i = 0; i < host->watches.count; i++) {
        const Offer *offer = offers_known_at(host->offers, i);
        bool may_reload =
            host->watches.items[i] && !(main_room->is_paused && main_room->offer == offer);
        Scene *scene = may_reload ? watch_take_scene(host->watches.items[i]) : NULL;
        if (scene) {
            lobby_replace_scene(host->lobby, offer, scene);
            log_event(host->log, LOG_INFO, "reloaded", NULL, "Loaded %s again", offer->source);
        }
    }
}

static bool should_stop(Host *host)
{
    int signal = interrupt_signal(host->interrupt);
    return host->agones ? agones_update(host->agones, signal) : signal != 0;
}

static void send_and_end_ticks(Host *host)
{
    ports_flush(&host->ports);
    if (lobby_end_ticks(host->lobby)) {
        if (!host->is_stopping && should_stop(host)) {
            host->is_stopping = true;
            room_stop(host->room);
        }
        announce_status(&host->status_line, host->lobby, host->gateway, host->log);
    }
    admin_resume(&host->admin);
    lobby_catch_up(host->lobby);
}

static void collect(Host *host)
{
    if (lobby_collect(host->lobby)) {
        send_and_end_ticks(host);
    }
}

static void tick(Host *host)
{
    collect(host);
    uint64_t began_ns = clock_now_ns();
    ports_receive(&host->ports);
    gateway_greet(host->gateway);
    reload_scenes(host);
    lobby_tick(host->lobby, began_ns);
    gateway_tick(host->gateway);
    send_and_end_ticks(host);
    log_backlog_flush(host->log);
}

static void close_clients(uv_timer_t *timer)
{
    Host *host = timer->data;
    ports_receive(&host->ports);
    gateway_close_all(host->gateway);
    ports_flush(&host->ports);
    if (ports_are_idle(&host->ports) || clock_now_ns() > host->leave_by_ns) {
        uv_close((uv_handle_t *)&host->finished, NULL);
        uv_close((uv_handle_t *)&host->timer, NULL);
        uv_close((uv_handle_t *)&host->idle, NULL);
        uv_stop(&host->loop);
    }
}

static void await_next_tick(Host *host);

static void on_finished(uv_async_t *finished)
{
    Host *host = finished->data;
    if (!lobby_is_over(host->lobby)) { // a timer may have collected them first
        collect(host);
        await_next_tick(host);
    }
}

static void wake(void *host)
{
    uv_async_send(&((Host *)host)->finished);
}

static void between_ticks(uv_timer_t *timer)
{
    Host *host = timer->data;
    Listener *flooded = ports_find_flooded(&host->ports);
    if (flooded) {
        flooded->read_ahead(flooded);
    }
    collect(host);
    await_next_tick(host);
}

static void on_timer(uv_timer_t *timer)
{
    tick(timer->data);
    await_next_tick(timer->data);
}

static void on_idle(uv_idle_t *idle)
{
    tick(idle->data);
    await_next_tick(idle->data);
}

// A repeating timer drifts, so each deadline gets a timer of its own. A tick that is due already
// waits for the loop's idle turn, since a timer of 0 would keep the loop from its sockets.
static void await_next_tick(Host *host)
{
    uv_update_time(&host->loop);
    uint64_t now_ns = clock_now_ns();
    uint64_t due_ns = lobby_due_ns(host->lobby);
    uint64_t soon_ms = ports_find_flooded(&host->ports)   ? READ_AHEAD_MS
                       : lobby_expects_ticks(host->lobby) ? COLLECT_MS
                                                          : 0;
    uv_idle_stop(&host->idle);
    if (lobby_is_over(host->lobby)) {
        host->leave_by_ns = now_ns + GOODBYE_NS;
        uv_timer_start(&host->timer, close_clients, 0, GOODBYE_POLL_MS);
    } else if (due_ns <= now_ns) {
        uv_timer_stop(&host->timer);
        uv_idle_start(&host->idle, on_idle);
    } else if (soon_ms > 0 && due_ns - now_ns > NS_PER_MS * 2 * soon_ms) {
        uv_timer_start(&host->timer, between_ticks, soon_ms, 0);
    } else {
        uv_timer_start(&host->timer, on_timer, (due_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS, 0);
    }
}

static void close_ports(Host *host)
{
    admin_close(&host->admin);
    ports_close(&host->ports);
}

// Returns when the main room is over and the clients have been told. False if output was lost.
static bool play(Host *host, Error *error)
{
    const HostOptions *options = host->options;
    const Run *run = room_run(host->room);
    if (options->watch) {
        watch_scenes(host);
    }
    if (options->agones) {
        host->agones = agones_create(host->lobby, host->gateway, host->log);
    }
    announce_listening(run, &host->ports, &host->admin, host->log);

    uv_timer_init(&host->loop, &host->timer);
    uv_idle_init(&host->loop, &host->idle);
    uv_async_init(&host->loop, &host->finished, on_finished);
    host->timer.data = host->idle.data = host->finished.data = host;
    host->status_line.last.at_ns = room_status(host->room)->clock.start_ns;
    await_next_tick(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);

    for (uint32_t i = 0; i < host->watches.count; i++) {
        watch_close(host->watches.items[i]);
    }
    ARRAY_FREE(&host->watches);
    close_ports(host);
    char game[STATUS_TEXT_CAPACITY];
    status_describe_game(run_view(run), game);
    RunResult result;
    bool is_complete = lobby_finish(host->lobby, &result, error);
    announce_stopped(host->lobby, &result, game, host->log);
    return is_complete;
}

static ExitStatus listen_and_play(Host *host, Error *error)
{
    if (!ports_open(&host->ports, &host->loop, host->gateway, host->log, error) ||
        !admin_open(&host->admin, &host->loop, &host->options->admin, error)) {
        return EXIT_FAILED;
    }
    ExitStatus status = lobby_start(host->lobby, error);
    if (status != EXIT_DONE) {
        return status;
    }
    if (!server_key_load(host->gateway, host->options->room.state_path, host->log, error)) {
        lobby_finish(host->lobby, &(RunResult){0}, &(Error){0});
        return EXIT_FAILED;
    }
    return play(host, error) ? EXIT_DONE : EXIT_FAILED;
}

static ExitStatus serve(const HostOptions *options, Offers *offers, Store *store, const Log *log)
{
    Host host = {
        .options = options, .log = log, .offers = offers, .ports.options = &options->ports};
    int failure = sodium_init() < 0 ? UV_ENOSYS : uv_loop_init(&host.loop);
    if (failure) {
        log_error(log, "cannot start: %s", uv_strerror(failure));
        return EXIT_FAILED;
    }
    host.interrupt = interrupt_create();
    Workers *workers = run_create_workers(&options->room.run);
    host.gateway = gateway_create(&options->rules, NULL, log);
    gateway_set_workers(host.gateway, workers);
    LobbyOptions lobby = {options->room, options->max_rooms, wake, &host};
    lobby.room.offers = offers;
    lobby.room.store = store;
    host.lobby = lobby_create(&lobby, host.gateway, workers, log);
    host.room = lobby_room(host.lobby, 0)->room;
    visitors_welcome(host.lobby);
    host.admin = (Admin){.lobby = host.lobby, .gateway = host.gateway, .log = log};

    Error error;
    ExitStatus status = listen_and_play(&host, &error);
    if (status != EXIT_DONE) {
        log_error(log, "%s", error.message);
    }
    close_ports(&host);
    uv_run(&host.loop, UV_RUN_DEFAULT);
    uv_loop_close(&host.loop);
    if (!lobby_destroy(host.lobby)) {
        log_error(log, "the last checkpoint could not be saved");
        status = EXIT_FAILED;
    }
    gateway_destroy(host.gateway);
    agones_destroy(host.agones);
    workers_destroy(workers);
    interrupt_destroy(host.interrupt);
    return status;
}

static ExitStatus serve_with_store(const HostOptions *options, Offers *offers, const Log *log)
{
    Store *store = game_store_create(options->room.state_path, offers, log);
    ExitStatus status = serve(options, offers, store, log);
    if (!store_destroy(store)) {
        log_error(log, "the last changes to the scripts' storage could not be saved");
        status = EXIT_FAILED;
    }
    return status;
}

ExitStatus host_serve(const HostOptions *options, const Log *log)
{
    const FlagTexts *scenes = &options->scenes;
    Offers *offers = scenes->count > 0 ? offers_open(scenes->items, scenes->count, log)
                                       : offers_open(&options->default_scene, 1, log);
    if (!offers) {
        return EXIT_BAD_INPUT;
    }
    if (scenes->count == 0) {
        offers_add_built_in_games(offers, log);
    }
    Log live_log = log_backlog_open(log);
    ExitStatus status = serve_with_store(options, offers, &live_log);
    offers_close(offers);
    log_backlog_close(&live_log);
    return status;
}
