// A checkpoint joins the run's state to the tickets and bans. Bans outlast a change of scene.

#include "room/saves.h"

#include "base/memory.h"
#include "room/run/scene_open.h"
#include "room/run/status.h"
#include "scene/fingerprint.h"
#include "storage/database.h"

// A saved world refers to its scene's parts by number, so it needs the very files that it had.
static bool recall_scene(const Saves *saves, Scene **scene, const Checkpoint *checkpoint,
                         Error *error)
{
    Arena arena = {0};
    Problems problems = {0};
    uint32_t count;
    const SceneFile *files = checkpoint_recall_files(checkpoint, *scene, &arena, &count);
    Scene *earlier = files ? scene_open_files(files, count, &problems) : NULL;
    if (earlier) {
        scene_free(*scene);
        *scene = earlier;
        log_info(saves->log,
                 "The saved world keeps the built-in files of the release that began it; for this "
                 "release's, start afresh by emptying %s",
                 saves->path);
    } else if (files) {
        error_set(error, "cannot resume from %s: %s", saves->path, problems_describe(&problems));
    }
    problems_free(&problems);
    arena_free(&arena);
    return earlier || !files;
}

static bool recall_scripts(const Saves *saves, Scene **scene, Scene **edited,
                           const Checkpoint *checkpoint, Error *error)
{
    Arena arena = {0};
    Problems problems = {0};
    const SceneFile *files = checkpoint_recall_scripts(checkpoint, *scene, &arena);
    Scene *earlier = files ? scene_open_files(files, (*scene)->file_count, &problems) : NULL;
    if (earlier) {
        *edited = *scene;
        *scene = earlier;
    } else if (files) {
        error_set(error, "cannot resume from %s: %s", saves->path, problems_describe(&problems));
    }
    problems_free(&problems);
    arena_free(&arena);
    return earlier || !files;
}

static bool is_apart(const char *state_path, const char *output_path, Error *error)
{
    return !output_path || !state_folder_owns(state_path, output_path) ||
           error_set(error, "cannot write to %s: --state uses such names", output_path);
}

static bool recall_setup(Saves *saves, Scene **scene, const Checkpoint *checkpoint, Error *error)
{
    if (checkpoint->world.count == 0) {
        return !saves->must_resume || error_set(error, "it has no whole checkpoint");
    }
    const Offer *first = saves->setup->offer;
    if (!setup_unpack(saves->setup, saves->offers, saves->is_main, &checkpoint->room, saves->log,
                      error)) {
        return false;
    }
    if (saves->setup->offer != first) {
        scene_free(*scene);
        *scene = offers_share(saves->offers, saves->setup->offer);
    }
    return true;
}

// Any room but the main one has a folder that is named by its code.
static bool start_member(Saves *saves, Error *error)
{
    const char *slash = saves->path && !saves->is_main ? strrchr(saves->path, '/') : NULL;
    return !saves->member ||
           store_start_member(saves->member, saves->folder, slash ? slash + 1 : "main", error);
}

static bool has_scripts(const Scene *scene)
{
    Arena arena = {0};
    uint32_t count;
    scene_list_scripts(scene, &arena, &count);
    arena_free(&arena);
    return count > 0;
}

// Storage holds what the world did after an older checkpoint, so that world would do it again. It
// is dropped and not merely ended, since `leave` and `end_play` may pay rewards too.
static bool drop_world_unless_storage_agrees(const Saves *saves, const Scene *scene,
                                             Checkpoint *checkpoint, Error *error)
{
    if (checkpoint->world.count == 0 || !saves->member ||
        store_agrees_with(saves->member, checkpoint) || !has_scripts(scene)) {
        return true;
    }
    ARRAY_FREE(&checkpoint->world);
    return state_folder_set_aside(
        saves->folder, ".other-storage",
        "the scripts' storage was not saved with the last whole checkpoint, and a reward could be "
        "paid twice",
        "copy the " DATABASE_NAME " of that moment and that file", error);
}

ExitStatus saves_open(Saves *saves, const RunOptions *options, Scene **scene, Scene **edited,
                      Checkpoint *checkpoint, Error *error)
{
    if (!saves->path) {
        return start_member(saves, error) ? EXIT_DONE : EXIT_FAILED;
    }
    // An output may be in the folder, so not all can be checked until that has been made.
    if (!run_check_outputs(options, *scene, true, error)) {
        return EXIT_BAD_INPUT;
    }
    saves->folder = state_folder_open(saves->path, options->writers, saves->log, error);
    if (!saves->folder) {
        return EXIT_FAILED;
    }
    if (!is_apart(saves->path, options->trace_path, error) ||
        !is_apart(saves->path, options->record_path, error) ||
        !run_check_outputs(options, *scene, false, error)) {
        return EXIT_BAD_INPUT;
    }
    if (!start_member(saves, error) || !state_folder_load(saves->folder, checkpoint, error) ||
        !recall_setup(saves, scene, checkpoint, error)) {
        return EXIT_FAILED;
    }
    saves->scene = scene_stamp(*scene);
    if (!state_folder_match(saves->folder, saves->scene, checkpoint, error) ||
        !drop_world_unless_storage_agrees(saves, *scene, checkpoint, error)) {
        return EXIT_FAILED;
    }
    bool is_loaded =
        checkpoint->world.count == 0 || (recall_scripts(saves, scene, edited, checkpoint, error) &&
                                         recall_scene(saves, scene, checkpoint, error));
    return is_loaded ? EXIT_DONE : EXIT_FAILED;
}

static void hold_places(const Drover__V1__Access *access, const View *view, Players *players)
{
    for (uint32_t i = 0; i < view->players.count; i++) {
        const ViewPlayer *player = &view->players.items[i];
        const uint8_t *digest = NULL;
        uint64_t identity = 0;
        for (size_t j = 0; j < access->n_tickets && !digest; j++) {
            const Drover__V1__Ticket *ticket = access->tickets[j];
            bool is_theirs =
                ticket->player == player->id && ticket->digest.len == TICKET_DIGEST_BYTES;
            digest = is_theirs ? ticket->digest.data : NULL;
            identity = is_theirs ? ticket->identity : 0;
        }
        if (!player->is_bot) {
            players_hold(players, player->id, digest, identity);
        }
    }
}

// Only for the world that they were asked of, and not for one that has started afresh.
static void recall_requests(Saves *saves, const Checkpoint *checkpoint, Arena *arena)
{
    const Drover__V1__StoredRoom *stored =
        codec_unpack(&drover__v1__stored_room__descriptor, checkpoint->room.items,
                     checkpoint->room.count, arena);
    if (stored && checkpoint->world.count > 0) {
        saves->restarts = stored->restarts;
        action_queue_restore(saves->actions, stored);
    }
}

void saves_resume(Saves *saves, const Checkpoint *checkpoint, const View *view, Players *players)
{
    Arena arena = {0};
    const Drover__V1__Access none = DROVER__V1__ACCESS__INIT;
    const Drover__V1__Access *access =
        codec_unpack(&drover__v1__access__descriptor, checkpoint->access.items,
                     checkpoint->access.count, &arena);
    access = access ? access : &none;
    Drover__V1__Access bans = *access;
    bans.n_tickets = 0;
    codec_pack(&bans.base, &saves->bans);
    hold_places(access, view, players);
    recall_requests(saves, checkpoint, &arena);
    arena_free(&arena);

    if (saves->folder && checkpoint->world.count > 0) {
        char time[32];
        Json fields = {0};
        json_unsigned(&fields, "tick", checkpoint->tick);
        log_event(saves->log, LOG_INFO, "resumed", &fields, "Resumed from %s at %s (tick %llu)%s",
                  saves->path, status_spell_time(checkpoint->tick, time, sizeof time),
                  (unsigned long long)checkpoint->tick,
                  checkpoint->is_paused ? ", still paused" : "");
    }
}

bool saves_close(Saves *saves)
{
    ARRAY_FREE(&saves->bans);
    bool is_committed = store_leave(saves->member);
    return state_folder_close(saves->folder) && is_committed;
}

void saves_discard(Saves *saves)
{
    if (saves->member) {
        store_delete_folder(saves->member);
    } else {
        state_folder_delete(saves->folder);
    }
    saves->folder = NULL;
}

static bool uses_store(const Saves *saves)
{
    return saves->member && store_takes_checkpoints(saves->member);
}

bool saves_are_owed(const Saves *saves)
{
    return saves->folder && (saves->schedule.is_urgent ||
                             (uses_store(saves) && store_status(saves->member).is_dirty));
}

static void pack_access(const Saves *saves, const Players *players, Bytes *saved)
{
    // Messages that are laid end to end read as one, with their lists joined.
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        Drover__V1__Ticket ticket = DROVER__V1__TICKET__INIT;
        ticket.player = players->tickets.items[i].player;
        ticket.identity = players->tickets.items[i].identity;
        ticket.digest =
            (ProtobufCBinaryData){TICKET_DIGEST_BYTES, players->tickets.items[i].digest};
        Drover__V1__Access access = DROVER__V1__ACCESS__INIT;
        access.n_tickets = 1;
        access.tickets = (Drover__V1__Ticket *[]){&ticket};
        codec_pack(&access.base, saved);
    }
    bytes_append(saved, saves->bans.items, saves->bans.count);
}

static void pack_room(const Saves *saves, Bytes *saved)
{
    setup_pack(saves->setup, saves->offers, saved);
    action_queue_pack(saves->actions, saved);
    Drover__V1__StoredRoom rest = DROVER__V1__STORED_ROOM__INIT;
    rest.restarts = saves->restarts;
    codec_pack(&rest.base, saved);
}

void saves_write(Saves *saves, Run *run, const Players *players)
{
    if (!saves->folder) {
        return;
    }
    Checkpoint *checkpoint =
        uses_store(saves) ? MEMORY_NEW(Checkpoint) : state_folder_begin_save(saves->folder);
    run_save(run, checkpoint);
    checkpoint->scene = saves->scene;
    checkpoint->is_paused = saves->is_paused;
    checkpoint->has_moved_on = saves->has_moved_on;
    saves->has_moved_on = false;
    pack_access(saves, players, &checkpoint->access);
    pack_room(saves, &checkpoint->room);
    if (uses_store(saves)) {
        store_hand_in(saves->member, checkpoint);
    } else {
        if (saves->member) {
            store_stamp(saves->member, checkpoint);
        }
        state_folder_end_save(saves->folder);
    }
    save_schedule_begin(&saves->schedule, run_view(run)->tick);
}

void saves_write_last(Saves *saves, Run *run, const Players *players)
{
    saves_write(saves, run, players);
    if (saves->member) {
        store_note_shutdown(saves->member);
    }
}

void saves_begin_step(Saves *saves, Run *run, const Players *players)
{
    while (saves->member && !store_begin_step(saves->member)) {
        assert(saves->folder);
        saves_write(saves, run, players);
    }
}

void saves_change_scene(Saves *saves, Run *run, const Players *players, const Scene *next,
                        bool moves_on)
{
    if (!saves->folder || next == run_scene(run)) {
        return;
    }
    if (!moves_on) {
        saves_write(saves, run, players);
    }
    saves->scene = scene_stamp(next);
    saves->has_moved_on = moves_on;
    saves->schedule.is_urgent |= moves_on;
}

void saves_write_if_due(Saves *saves, Run *run, const Players *players)
{
    if (!saves->folder) {
        return;
    }
    MemberStatus status = uses_store(saves)
                              ? store_status(saves->member)
                              : (MemberStatus){.is_saving = state_folder_is_busy(saves->folder)};
    if (status.is_late ||
        save_schedule_is_due(&saves->schedule, run_view(run)->tick, status.is_saving)) {
        saves_write(saves, run, players);
    }
}
