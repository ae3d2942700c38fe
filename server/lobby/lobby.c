// The list of rooms. beat.c ticks them, and visitors.c chooses one for each client.
//
// A room that is closed leaves the list at once, and is freed when its last job is done.

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "lobby/state.h"

enum {
    WRITER_THREADS = 4, // they mostly wait for the disk
    MOST_CHORES = 32,
};

static HostedRoom *add_room(Lobby *lobby, Code code, RoomOptions options)
{
    HostedRoom *hosted =
        hosted_room_create(code, options, lobby->gateway, lobby->workers, lobby->log);
    hosted->index = lobby->rooms.count;
    hosted->asleep_since_ns = clock_now_ns();
    ARRAY_PUSH(&lobby->rooms, hosted);
    int_map_set(&lobby->by_code, code_key(code), hosted->index);
    return hosted;
}

static void remove_room(Lobby *lobby, HostedRoom *hosted)
{
    HostedRoom *last = lobby->rooms.items[lobby->rooms.count - 1];
    last->index = hosted->index;
    int_map_set(&lobby->by_code, code_key(last->code), last->index);
    int_map_remove(&lobby->by_code, code_key(hosted->code));
    ARRAY_SWAP_REMOVE(&lobby->rooms, hosted->index);
    for (uint32_t i = 0; hosted->is_awake; i++) {
        if (lobby->awake.items[i] == hosted) {
            ARRAY_SWAP_REMOVE(&lobby->awake, i);
            hosted->is_awake = false;
        }
    }
}

static RoomOptions options_for_another(const Lobby *lobby, RoomSetup setup)
{
    RoomOptions options = lobby->options.room;
    options.setup = setup;
    options.run.writers = lobby->writers;
    return options;
}

Lobby *lobby_create(const LobbyOptions *options, Gateway *gateway, Workers *workers, const Log *log)
{
    Lobby *lobby = MEMORY_NEW(Lobby);
    *lobby = (Lobby){.options = *options, .gateway = gateway, .workers = workers, .log = log};
    RoomOptions *room = &lobby->options.room;
    room->setup = (RoomSetup){.offer = offers_at(room->offers, 0), .is_listed = true};
    room->has_neighbours = options->max_rooms > 1;
    room->files = &lobby->file_allowance;
    if (room->has_neighbours) {
        lobby->scheduler =
            scheduler_create(workers_count(workers), options->wake, options->context);
        lobby->writers = job_pool_create(WRITER_THREADS);
        lobby->previews = previews_create(room->offers);
    }
    lobby_wake(lobby, add_room(lobby, (Code){MAIN_ROOM}, *room));
    return lobby;
}

// One that cannot come back is no reason to keep the others waiting. Its folder is left as it is.
static void resume_room(Lobby *lobby, Code code, const char *path)
{
    RoomOptions options = options_for_another(lobby, lobby->options.room.setup);
    options.must_resume = true;
    Error error;
    if (lobby->rooms.count < lobby->options.max_rooms) {
        HostedRoom *hosted = add_room(lobby, code, options);
        if (hosted_room_start(hosted, &error) == EXIT_DONE) {
            hosted_room_summarise(hosted);
            return;
        }
        remove_room(lobby, hosted);
        hosted_room_destroy(hosted);
    } else {
        error_set(&error, "--max-rooms is %u", lobby->options.max_rooms);
    }
    if (state_folder_remove_unused(path)) { // its first save was never committed
        return;
    }
    log_event(lobby->log, LOG_WARNING, "room_not_resumed", NULL,
              "room %s does not come back: %s. Its checkpoints stay in %s/rooms", code.text,
              error.message, lobby->options.room.state_path);
}

static void resume_rooms(Lobby *lobby)
{
    char *folder = hosted_rooms_folder(lobby->options.room.state_path);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        Code code;
        bool is_room = code_read(entry->d_name, &code) && strcmp(code.text, entry->d_name) == 0 &&
                       !lobby_find(lobby, code.text);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        // A crash in the middle of opening or closing leaves a folder with no checkpoint.
        if (is_room && !state_folder_remove_unused(path)) {
            resume_room(lobby, code, path);
        }
    }
    if (listing) {
        closedir(listing);
    }
    free(folder);
}

ExitStatus lobby_start(Lobby *lobby, Error *error)
{
    HostedRoom *main_room = lobby->rooms.items[0];
    ExitStatus status = hosted_room_start(main_room, error);
    if (status != EXIT_DONE) {
        return status;
    }
    hosted_room_summarise(main_room);
    access_unpack_bans(gateway_access(lobby->gateway), room_saved_bans(main_room->room));
    if (lobby->options.room.state_path) {
        resume_rooms(lobby);
    }
    lobby->totals.simd = run_world_options(room_run(main_room->room))->simd;
    lobby->beat.start_ns = lobby->totals.beat_ns = clock_now_ns();
    room_set_clock(main_room->room, lobby->beat);
    lobby->is_ending = room_is_over(main_room->room);
    return EXIT_DONE;
}

bool lobby_finish(Lobby *lobby, RunResult *result, Error *error)
{
    bool is_complete = true;
    for (uint32_t i = lobby->rooms.count; i-- > 0;) {
        assert(lobby->rooms.items[i]->job == JOB_NONE);
        is_complete &= room_finish(lobby->rooms.items[i]->room, result, error);
    }
    return is_complete;
}

bool lobby_destroy(Lobby *lobby)
{
    // The main room goes last, since its folder has the lock that keeps other servers out.
    bool is_saved = true;
    for (uint32_t i = lobby->rooms.count; i-- > 0;) {
        is_saved &= hosted_room_destroy(lobby->rooms.items[i]);
    }
    if (lobby->scheduler) {
        scheduler_destroy(lobby->scheduler);
    }
    job_pool_destroy(lobby->writers);
    previews_destroy(lobby->previews);
    ARRAY_FREE(&lobby->rooms);
    int_map_free(&lobby->by_code);
    ARRAY_FREE(&lobby->awake);
    ARRAY_FREE(&lobby->collected);
    ARRAY_FREE(&lobby->returned);
    free(lobby);
    return is_saved;
}

HostedRoom *lobby_room(const Lobby *lobby, uint32_t index)
{
    return index < lobby->rooms.count ? lobby->rooms.items[index] : NULL;
}

HostedRoom *lobby_find(const Lobby *lobby, const char *code)
{
    Code read;
    return code_read(code, &read) ? lobby_room(lobby, int_map_get(&lobby->by_code, code_key(read)))
                                  : NULL;
}

uint32_t lobby_count(const Lobby *lobby)
{
    return lobby->rooms.count;
}

const LobbyOptions *lobby_options(const Lobby *lobby)
{
    return &lobby->options;
}

const LobbyTotals *lobby_totals(const Lobby *lobby)
{
    return &lobby->totals;
}

// Nor may it be that of a room that has left its folder behind, whose world would be resumed.
static bool is_taken(const Lobby *lobby, Code code)
{
    const char *state_path = lobby->options.room.state_path;
    bool is_open = lobby_find(lobby, code.text) != NULL;
    if (is_open || !state_path) {
        return is_open;
    }
    char *folder = hosted_rooms_folder(state_path), path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, code.text);
    free(folder);
    return access(path, F_OK) == 0;
}

HostedRoom *lobby_open(Lobby *lobby, RoomSetup setup)
{
    if (lobby->rooms.count >= lobby->options.max_rooms || lobby->is_ending) {
        return NULL;
    }
    Code code;
    do {
        code = code_random();
    } while (is_taken(lobby, code));
    HostedRoom *hosted = add_room(lobby, code, options_for_another(lobby, setup));
    lobby->totals.opened++;
    Json fields = {0};
    json_text(&fields, "scene", setup.offer->name);
    json_boolean(&fields, "listed", setup.is_listed);
    log_event(&hosted->log, LOG_INFO, "room_opened", &fields, "Opened a %s room with %s",
              setup.is_listed ? "listed" : "private", setup.offer->name);
    hosted_room_schedule(hosted, JOB_START, lobby->scheduler);
    return hosted;
}

bool lobby_is_backed_up(const Lobby *lobby)
{
    return lobby->scheduler && scheduler_count(lobby->scheduler, LANE_CHORES) >= MOST_CHORES;
}

void lobby_close(Lobby *lobby, HostedRoom *hosted, const char *reason)
{
    assert(hosted->index > 0 && !hosted->is_closed);
    log_event(&hosted->log, LOG_INFO, "room_closed", NULL, "Closed, since %s", reason);
    remove_room(lobby, hosted);
    hosted->is_closed = true;
    gateway_room_dismiss(hosted->gate, REFUSAL_ROOM_CLOSED);
    if (hosted->job == JOB_NONE) {
        hosted_room_schedule(hosted, JOB_END, lobby->scheduler);
    }
}

void lobby_wake(Lobby *lobby, HostedRoom *hosted)
{
    assert(!hosted->is_closed);
    hosted->empty_ticks = 0;
    if (!hosted->is_awake) {
        hosted->is_awake = true;
        ARRAY_PUSH(&lobby->awake, hosted);
    }
}

void lobby_save_bans(Lobby *lobby)
{
    HostedRoom *main_room = lobby->rooms.items[0];
    lobby->has_new_bans = main_room->job != JOB_NONE;
    if (!lobby->has_new_bans) {
        Bytes bans = {0};
        access_pack_bans(gateway_access(lobby->gateway), &bans);
        room_save_bans(main_room->room, bans.items, bans.count);
        ARRAY_FREE(&bans);
    }
}

void lobby_replace_scene(Lobby *lobby, const Offer *offer, Scene *scene)
{
    offers_replace(lobby->options.room.offers, offer, scene);
    previews_forget(lobby->previews, offer);
    for (uint32_t i = 0; i < lobby->rooms.count; i++) {
        lobby->rooms.items[i]->is_stale |= lobby->rooms.items[i]->summary.offer == offer;
    }
}
