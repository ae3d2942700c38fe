// A tick receives, steps, publishes and sends, in that order, which answers an input soonest.
//
// When that takes most of a tick, the world steps one tick ahead: the next step starts on another
// thread as soon as this one is published. Inputs then show one tick later, which is better than
// ticks that run late. It does not wait for the sending, which would leave a core idle when none is
// spare; but until that is done it makes do with one thread fewer, so as not to hold it up.
//
// An operator's wishes become ordinary inputs and scenes, so a recording holds them like any other.

#include "room/room.h"

#include <sodium.h>

#include "base/memory.h"
#include "os/background_job.h"
#include "room/overlap.h"
#include "room/run/bots.h"
#include "room/run/scene_open.h"
#include "room/saves.h"
#include "room/social/vote.h"
#include "scene/scene.h"

enum {
    NEWCOMERS_SAVED_EVERY_TICKS = TICKS_PER_SECOND / 2
};

struct Room {
    RoomOptions options;
    const Log *log;
    Workers *workers;
    RoomSetup setup;
    Run *run;
    Players *players;
    Saves saves;
    RoomStatus status;
    bool is_stopping;

    // For the next step.
    Scene *next_scene;
    Scene *edited;           // its own scene, as its files now have it
    const Offer *next_offer; // if the room moves on to that scene
    bool ends_warm_up;
    ActionQueue actions;

    bool is_in_tick;
    uint64_t sending_since_ns; // by room_tick()
    uint64_t own_ns;           // in room_work() and room_send()
    uint32_t saved_tickets;    // how many there were when a save was last asked for
    bool has_stepped;          // in this tick
    BackgroundJob step_ahead;
    bool is_stepping;   // that job has the world, until the next tick waits for it
    uint64_t worked_ns; // in all stages so far
    Overlap overlap;
};

static inline bool is_between_ticks(const Room *room)
{
    return !room->is_in_tick;
}

Room *room_create(const RoomOptions *options, Workers *workers, const Log *log)
{
    PlayersOptions players = {replication_default_options(), MOST_BOTS + 1, options->audit, log,
                              options->has_neighbours};
    players.replication.max_connections = options->seats;
    players.replication.files = options->files;
    players.replication.workers = workers;
    Room *room = MEMORY_NEW(Room);
    *room = (Room){.options = *options,
                   .log = log,
                   .workers = workers,
                   .setup = options->setup,
                   .players = players_create(&players),
                   .saves = {.path = options->state_path,
                             .log = log,
                             .member = options->store ? store_join(options->store) : NULL,
                             .setup = &room->setup,
                             .actions = &room->actions,
                             .offers = options->offers,
                             .is_main = !options->code,
                             .must_resume = options->must_resume,
                             .schedule.interval = ticks_from_seconds(options->save_seconds)}};
    room->setup.bots = options->code ? options->setup.bots : options->run.bots;
    return room;
}

ExitStatus room_start(Room *room, Scene *scene, Error *error)
{
    Checkpoint loaded = {0};
    RunOptions options = room->options.run;
    options.store_member = room->saves.member;
    options.resume = options.resume ? options.resume : &loaded;
    ExitStatus status = saves_open(&room->saves, &options, &scene, &room->edited, &loaded, error);
    if (status != EXIT_DONE) {
        scene_free(scene);
    } else if (!(room->run = run_create(scene, &options, room->workers, room->log, error))) {
        status = EXIT_BAD_INPUT;
    } else {
        saves_resume(&room->saves, options.resume, run_view(room->run), room->players);
        room->status.instance = randombytes_random();
        room_set_paused(room, options.resume->is_paused);
        if (room->saves.restarts) {
            room_restart(room);
        }
        vote_nominate(social_vote(room->players->social), room->options.offers, scene);
        players_publish(room->players, run_view(room->run));
        saves_write(&room->saves, room->run, room->players);
        room->status.clock.start_ns = room->status.tick_began_ns = clock_now_ns();
    }
    checkpoint_free(&loaded);
    return status;
}

bool room_finish(Room *room, RunResult *result, Error *error)
{
    assert(is_between_ticks(room) && !room->is_stepping);
    saves_write_last(&room->saves, room->run, room->players);
    bool is_complete = run_finish(room->run, result, error);
    room->run = NULL;
    return is_complete;
}

bool room_destroy(Room *room)
{
    assert(!room->run && room->players->connected == 0);
    bool is_saved = saves_close(&room->saves);
    action_queue_free(&room->actions);
    scene_free(room->next_scene);
    scene_free(room->edited);
    setup_free(&room->setup);
    players_destroy(room->players);
    free(room);
    return is_saved;
}

void room_discard_saves(Room *room)
{
    saves_discard(&room->saves);
}

const RoomOptions *room_options(const Room *room)
{
    return &room->options;
}

const char *room_code(const Room *room)
{
    return room->options.code ? room->options.code : MAIN_ROOM;
}

const RoomSetup *room_setup(const Room *room)
{
    return &room->setup;
}

Players *room_players(const Room *room)
{
    return room->players;
}

Run *room_run(const Room *room)
{
    assert(is_between_ticks(room));
    return room->run;
}

const RoomStatus *room_status(const Room *room)
{
    return &room->status;
}

// Players who have voted get what they chose, and not where the scene would take them.
static void change_scene_if_asked(Room *room, Vote *vote)
{
    const char *source = room->next_scene ? NULL : run_next_scene(room->run);
    if (source && vote_close(vote)) {
        source = NULL;
    }
    const Offer *offer = vote_take_winner(vote);
    if (!offer && source && room->options.offers) {
        offer = offers_fetch(room->options.offers, source, room->log);
    }
    if (offer && !room->next_scene) {
        room_move_on(room, offer);
    }
}

// A room that is moving on has no use for an edit. One that is starting over does so with it.
static void take_edit(Room *room)
{
    Scene *edited = room->edited;
    room->edited = NULL;
    if (!edited || room->next_offer || edited == run_scene(room->run)) {
        scene_free(edited);
    } else if (!room->next_scene && run_replace_scripts(room->run, edited)) {
        log_event(room->log, LOG_INFO, "scripts_reloaded", NULL,
                  "The game goes on with the edited scripts, pictures or sounds");
    } else {
        scene_free(room->next_scene);
        room->next_scene = edited;
    }
}

static void prepare_step(Room *room)
{
    assert(!room->is_stepping);
    saves_begin_step(&room->saves, room->run, room->players);
    Vote *vote = social_vote(room->players->social);
    change_scene_if_asked(room, vote);
    take_edit(room);
    if (room->next_scene) {
        vote_nominate(vote, room->options.offers, room->next_scene);
        saves_change_scene(&room->saves, room->run, room->players, room->next_scene,
                           room->next_offer != NULL);
        run_replace_scene(room->run, room->next_scene);
        if (room->ends_warm_up) {
            run_forget_rounds(room->run);
        }
        room->ends_warm_up = room->saves.restarts = false;
        if (room->next_offer) {
            setup_move_on(&room->setup, room->next_offer);
        }
        room->next_scene = NULL;
        room->next_offer = NULL;
    }
    Inputs *inputs = run_inputs(room->run);
    action_queue_take(&room->actions, inputs);
    uint32_t count;
    const Input *from_players = players_take_inputs(room->players, &count);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&inputs->list, from_players[i]);
    }
    run_set_bots(room->run, room->setup.is_warming_up ? 0 : room->setup.bots);
    run_play_bots(room->run, players_free_seats(room->players));
}

static void step(void *run)
{
    run_step(run);
}

static bool should_stop(const Room *room)
{
    return room->is_stopping || run_is_over(room->run);
}

// A room that visitors open may not last until its second checkpoint, so it saves its newcomers.
static void save_newcomers(Room *room, const View *view)
{
    uint32_t tickets = room->players->tickets.count;
    if (tickets < room->saved_tickets) {
        room->saved_tickets = tickets;
    } else if (tickets > room->saved_tickets && room->options.code &&
               view->tick >= room->saves.schedule.began + NEWCOMERS_SAVED_EVERY_TICKS) {
        room->saved_tickets = tickets;
        room_save_soon(room);
    }
}

static void step_and_replicate(Room *room, uint64_t began_ns)
{
    if (room->options.files) {
        file_allowance_renew(room->options.files, began_ns / (NS_PER_SECOND / TICKS_PER_SECOND));
    }
    assert(is_between_ticks(room));
    room->is_in_tick = true;
    StageTimes *times = run_times(room->run);
    uint64_t lap_ns = room->status.tick_began_ns = began_ns;
    stage_times_lap(times, STAGE_RECEIVE, &lap_ns);

    // While paused, clients are shown the same view again, and their inputs wait.
    room->has_stepped = room->is_stepping || !room->status.is_paused;
    if (room->is_stepping) {
        background_job_wait(&room->step_ahead);
        room->is_stepping = false;
    } else if (room->has_stepped) {
        prepare_step(room);
        run_step(room->run);
    }
    const View *view = room->has_stepped ? run_publish(room->run) : run_view(room->run);
    if (room->has_stepped) {
        action_queue_settle(&room->actions, view);
    }

    lap_ns = clock_now_ns();
    players_publish(room->players, view);
    stage_times_lap(times, STAGE_REPLICATE, &lap_ns);

    save_newcomers(room, view);
    saves_write_if_due(&room->saves, room->run, room->players);
    if (room->status.overlaps && !room->status.is_paused && !should_stop(room)) {
        prepare_step(room);
        room->is_stepping = true;
        workers_spare_a_core(room->workers, true);
        background_job_start(&room->step_ahead, step, room->run);
    }
}

void room_tick(Room *room, uint64_t began_ns)
{
    step_and_replicate(room, began_ns);
    room->sending_since_ns = clock_now_ns();
    players_flush(room->players, run_view(room->run));
}

void room_work(Room *room)
{
    step_and_replicate(room, clock_now_ns());
    if (room->has_stepped) {
        run_report(room->run);
    }
    room->own_ns = clock_now_ns() - room->status.tick_began_ns;
}

void room_send(Room *room)
{
    uint64_t began_ns = clock_now_ns(), lap_ns = began_ns;
    players_flush(room->players, run_view(room->run));
    stage_times_lap(run_times(room->run), STAGE_SEND, &lap_ns);
    room->own_ns += lap_ns - began_ns;
}

void room_set_clock(Room *room, TickClock clock)
{
    room->status.clock = clock;
}

static void weigh_load(Room *room)
{
    uint64_t worked_ns = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        worked_ns += run_times(room->run)->stage_ns[stage];
    }
    overlap_weigh(&room->overlap, (double)(worked_ns - room->worked_ns) / (double)ns_from_ticks(1));
    room->worked_ns = worked_ns;
    // It takes a thread of its own, which only one room can be spared.
    bool overlaps = workers_count(room->workers) > 1 && !room->options.code && room->overlap.is_on;
    if (overlaps != room->status.overlaps) {
        room->status.overlaps = overlaps;
        Json fields = {0};
        json_boolean(&fields, "overlapping", overlaps);
        log_event(room->log, LOG_INFO, "overlap", &fields, "%s",
                  overlaps ? "Ticks are nearly full, so the world now steps one tick ahead. "
                             "Inputs show one tick later."
                           : "The world no longer steps ahead, so inputs show without delay.");
    }
}

void room_end_tick(Room *room)
{
    assert(room->is_in_tick);
    room->is_in_tick = false;
    if (room->is_stepping) {
        workers_spare_a_core(room->workers, false);
    }
    bool was_in_parts = room->sending_since_ns == 0;
    if (!was_in_parts) {
        stage_times_lap(run_times(room->run), STAGE_SEND, &room->sending_since_ns);
        room->sending_since_ns = 0;
    }
    if (!was_in_parts && room->has_stepped) {
        run_report(room->run);
    }
    uint64_t ended_ns = clock_now_ns();
    uint64_t took_ns = was_in_parts ? room->own_ns : ended_ns - room->status.tick_began_ns;
    bool is_late = tick_clock_advance(&room->status.clock, ended_ns);
    tick_times_add(&room->status.tick_times, took_ns, is_late);
    probes_note_tick(room->players->probes, took_ns, is_late);
    weigh_load(room);
}

void room_stop(Room *room)
{
    room->is_stopping = true;
}

bool room_is_over(const Room *room)
{
    return !room->is_stepping && should_stop(room);
}

void room_set_paused(Room *room, bool is_paused)
{
    assert(is_between_ticks(room));
    room->saves.schedule.is_urgent |= is_paused != room->status.is_paused;
    room->status.is_paused = room->saves.is_paused = is_paused;
    replication_set_paused(room->players->replication, is_paused);
}

bool room_add_action(Room *room, const Node *action, ActorId subject, Error *error)
{
    assert(is_between_ticks(room));
    Arena arena = {0};
    Action bound;
    bool is_sound = action_queue_add(&room->actions, run_scene(room->run), action, subject, &arena,
                                     &bound, error);
    // A line changes nothing in the world, so it need not wait for the pause to end.
    if (is_sound && room->status.is_paused && bound.verb == VERB_SAY && subject == NO_ACTOR &&
        ticks_from_seconds(bound.delay) == 0) {
        replication_say_early(room->players->replication, bound.text);
        action_queue_find(&room->actions, action_queue_newest(&room->actions))->state = ACTION_DONE;
    } else if (is_sound && room->status.is_paused) {
        room_save_soon(room); // no save falls due while the world stands still
    }
    arena_free(&arena);
    return is_sound;
}

const ActionQueue *room_actions(const Room *room)
{
    return &room->actions;
}

void room_edit_scene(Room *room, Scene *edited)
{
    assert(is_between_ticks(room));
    scene_free(room->edited);
    room->edited = edited;
}

void room_move_on(Room *room, const Offer *offer)
{
    scene_free(room->next_scene);
    room->next_scene = offers_share(room->options.offers, offer);
    room->next_offer = offer;
}

void room_restart(Room *room)
{
    if (!room->next_scene) {
        room->next_scene = scene_share(run_scene(room->run));
    }
    room->saves.restarts = true;
    room->ends_warm_up |= room->setup.is_warming_up;
    room->setup.is_warming_up = false;
    room_save_soon(room);
}

void room_set_bots(Room *room, uint32_t count)
{
    room->setup.bots = count;
    room_save_soon(room);
}

void room_bar(Room *room, uint64_t identity)
{
    setup_bar(&room->setup, identity);
    room_save_soon(room);
}

void room_save_soon(Room *room)
{
    room->saves.schedule.is_urgent = true;
}

bool room_owes_a_save(const Room *room)
{
    return saves_are_owed(&room->saves);
}

const Bytes *room_saved_bans(const Room *room)
{
    return &room->saves.bans;
}

void room_save_bans(Room *room, const void *bans, size_t size)
{
    assert(is_between_ticks(room));
    room->saves.bans.count = 0;
    bytes_append(&room->saves.bans, bans, size);
    room_save_soon(room);
}
