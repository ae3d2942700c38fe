// A tick receives, steps, publishes and sends, in that order, which answers an input soonest.
//
// When that takes most of a tick, the world steps one tick ahead: the next step starts on another
// thread as soon as this one is published. Inputs then show one tick later, which is better than
// ticks that run late. It does not wait for the sending, which would leave a core idle when none is
// spare; but until that is done it makes do with one thread fewer, so as not to hold it up.

#include "host/loop.h"

#include "host/announce.h"
#include "host/keeping.h"
#include "host/log_backlog.h"

// Well short of a whole tick, since one in a hundred takes half as long again as the mean.
static const double OVERLAP_ABOVE_LOAD = 0.6;
static const double OVERLAP_UNTIL_LOAD = 0.4;
static const double LOAD_SMOOTHING = 0.05;

#define STATUS_PERIOD_NS (5 * NS_PER_SECOND)
#define GOODBYE_NS NS_PER_SECOND

enum {
    GOODBYE_POLL_MS = 5,
    READ_AHEAD_MS = 2,
};

static void receive(Host *host)
{
    for (uint32_t i = 0; i < host->listeners.count; i++) {
        host->listeners.items[i]->receive(host->listeners.items[i]);
    }
}

static void flush(Host *host)
{
    for (uint32_t i = 0; i < host->listeners.count; i++) {
        host->listeners.items[i]->flush(host->listeners.items[i]);
    }
}

// No step is under way here, so this is the place for whatever touches the world.
static void prepare_step(Host *host)
{
    Scene *scene = host->watch ? watch_take_scene(host->watch) : NULL;
    if (scene) {
        control_start_over(&host->control, scene);
        log_event(host->log, LOG_INFO, "reloaded", NULL, "Loaded %s again",
                  host->options->scene_name);
    }
    if (host->control.next_scene) {
        keeping_change_scene(host, host->control.next_scene);
    }
    control_apply(&host->control, host->run);
    uint32_t count;
    const Input *inputs = players_take_inputs(host->players, &count);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&run_inputs(host->run)->list, inputs[i]);
    }
    run_play_bots(host->run, players_free_seats(host->players));
}

static void weigh_load(Host *host)
{
    uint64_t worked_ns = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        worked_ns += run_times(host->run)->stage_ns[stage];
    }
    // One long stall, such as a suspend, says nothing about the ticks to come.
    double load = fmin(2, (double)(worked_ns - host->worked_ns) / (double)ns_from_ticks(1));
    host->worked_ns = worked_ns;
    host->load += LOAD_SMOOTHING * (load - host->load);
    bool overlaps =
        host->stepper && host->load > (host->overlaps ? OVERLAP_UNTIL_LOAD : OVERLAP_ABOVE_LOAD);
    if (overlaps != host->overlaps) {
        host->overlaps = overlaps;
        announce_overlap(host);
    }
}

static bool should_stop(const Host *host)
{
    return run_is_over(host->run) || host->is_dismissed;
}

static void heed_outside(Host *host)
{
    int signal = interrupt_signal(host->interrupt);
    if (host->agones && !host->is_dismissed) {
        host->is_dismissed =
            agones_update(host->agones, run_view(host->run),
                          gateway_status(host->gateway).replication.players, signal);
    } else if (signal != 0) {
        host->is_dismissed = true;
    }
}

static void tick(Host *host)
{
    StageTimes *times = run_times(host->run);
    uint64_t lap_ns = clock_now_ns();
    receive(host);
    stage_times_lap(times, STAGE_RECEIVE, &lap_ns);

    // While paused, clients are shown the same view again, and their inputs wait.
    bool steps = host->is_stepping || !host->control.is_paused;
    if (host->is_stepping) {
        stepper_wait(host->stepper);
    } else if (steps) {
        prepare_step(host);
        run_step(host->run);
    }
    const View *view = steps ? run_publish(host->run) : run_view(host->run);

    lap_ns = clock_now_ns();
    players_publish(host->players, view);
    stage_times_lap(times, STAGE_REPLICATE, &lap_ns);

    keeping_save_if_due(host);
    host->is_stepping = host->overlaps && !host->control.is_paused && !should_stop(host);
    if (host->is_stepping) {
        prepare_step(host);
        workers_spare_a_core(host->workers, true);
        stepper_begin(host->stepper);
    }
    lap_ns = clock_now_ns();
    players_flush(host->players, view);
    gateway_tick(host->gateway);
    flush(host);
    workers_spare_a_core(host->workers, false);
    stage_times_lap(times, STAGE_SEND, &lap_ns);
    if (steps) {
        run_report(host->run);
    }
}

static void close_clients(uv_timer_t *timer)
{
    Host *host = timer->data;
    receive(host);
    gateway_close_all(host->gateway);
    flush(host);
    bool all_idle = true;
    for (uint32_t i = 0; i < host->listeners.count; i++) {
        all_idle = all_idle && host->listeners.items[i]->is_idle(host->listeners.items[i]);
    }
    if (all_idle || clock_now_ns() > host->leave_by_ns) {
        uv_close((uv_handle_t *)&host->timer, NULL);
        uv_close((uv_handle_t *)&host->idle, NULL);
        uv_stop(&host->loop);
    }
}

static void on_due(Host *host);
static void await_next_tick(Host *host);

static Listener *find_flooded(const Host *host)
{
    for (uint32_t i = 0; i < host->listeners.count; i++) {
        if (host->listeners.items[i]->is_flooded) {
            return host->listeners.items[i];
        }
    }
    return NULL;
}

static void on_read_ahead(uv_timer_t *timer)
{
    Listener *flooded = find_flooded(timer->data);
    flooded->read_ahead(flooded);
    await_next_tick(timer->data);
}

static void on_timer(uv_timer_t *timer)
{
    on_due(timer->data);
}

static void on_idle(uv_idle_t *idle)
{
    uv_idle_stop(idle);
    on_due(idle->data);
}

// A repeating timer drifts, so each deadline gets a timer of its own. A tick that is due already
// waits for the loop's idle turn, since a timer of 0 would keep the loop from its sockets.
static void await_next_tick(Host *host)
{
    uv_update_time(&host->loop);
    uint64_t now_ns = clock_now_ns();
    uint64_t due_ns = tick_clock_due_ns(&host->clock);
    if (should_stop(host) && !host->is_stepping) {
        host->leave_by_ns = now_ns + GOODBYE_NS;
        uv_timer_start(&host->timer, close_clients, 0, GOODBYE_POLL_MS);
    } else if (due_ns <= now_ns) {
        uv_idle_start(&host->idle, on_idle);
    } else if (due_ns - now_ns > NS_PER_MS * 2 * READ_AHEAD_MS && find_flooded(host)) {
        uv_timer_start(&host->timer, on_read_ahead, READ_AHEAD_MS, 0);
    } else {
        uv_timer_start(&host->timer, on_timer, (due_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS, 0);
    }
}

static void on_due(Host *host)
{
    uint64_t began_ns = host->tick_began_ns = clock_now_ns();
    tick(host);
    uint64_t ended_ns = clock_now_ns();
    bool late = tick_clock_advance(&host->clock, ended_ns);
    tick_times_add(&host->tick_times, ended_ns - began_ns, late);
    probes_note_tick(host->players->probes, ended_ns - began_ns, late);
    weigh_load(host);
    heed_outside(host);
    if (ended_ns - host->status_mark.at_ns >= STATUS_PERIOD_NS) {
        announce_status(host);
    }
    log_backlog_flush(host->log);
    await_next_tick(host);
}

void loop_run(Host *host)
{
    uv_timer_init(&host->loop, &host->timer);
    uv_idle_init(&host->loop, &host->idle);
    host->timer.data = host->idle.data = host;
    host->clock.start_ns = host->tick_began_ns = host->status_mark.at_ns = clock_now_ns();
    await_next_tick(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
}
