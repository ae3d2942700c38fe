// A checkpoint joins the run's state to the tickets and bans. Bans outlast a change of scene.

#include "host/keeping.h"

#include "room/run/scene_open.h"
#include "room/run/status.h"

// A saved world refers to its scene's parts by number, so it needs the very files that it had.
static bool recall_scene(const Host *host, Scene **scene, const Checkpoint *checkpoint,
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
        log_info(host->log,
                 "The saved world keeps the built-in files of the release that began it; for this "
                 "release's, start afresh by emptying %s",
                 host->options->state_path);
    } else if (files) {
        error_set(error, "cannot resume from %s: %s", host->options->state_path,
                  problems_describe(&problems));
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

ExitStatus keeping_load(Host *host, Scene **scene, Checkpoint *checkpoint, Error *error)
{
    const HostOptions *options = host->options;
    if (!options->state_path) {
        return EXIT_DONE;
    }
    // An output may be in the folder, so not all can be checked until that has been made.
    if (!run_check_outputs(&options->run, *scene, true, error)) {
        return EXIT_BAD_INPUT;
    }
    host->state = state_folder_open(options->state_path, host->log, error);
    if (!host->state) {
        return EXIT_FAILED;
    }
    if (!is_apart(options->state_path, options->run.trace_path, error) ||
        !is_apart(options->state_path, options->run.record_path, error) ||
        !run_check_outputs(&options->run, *scene, false, error)) {
        return EXIT_BAD_INPUT;
    }
    host->saves.interval = ticks_from_seconds(options->save_seconds);
    host->scene_stamp = scene_stamp(*scene);
    bool is_loaded = state_folder_load(host->state, host->scene_stamp, checkpoint, error) &&
                     (checkpoint->world.count == 0 || recall_scene(host, scene, checkpoint, error));
    return is_loaded ? EXIT_DONE : EXIT_FAILED;
}

static void restore_access(Host *host, const Drover__V1__Access *access)
{
    for (size_t i = 0; i < access->n_bans; i++) {
        Address address;
        if (access->bans[i].len == sizeof address) {
            memcpy(&address, access->bans[i].data, sizeof address);
            access_set_banned(gateway_access(host->gateway), address, true);
        }
    }
    const View *view = run_view(host->run);
    for (uint32_t i = 0; i < view->players.count; i++) {
        const ViewPlayer *player = &view->players.items[i];
        const uint8_t *digest = NULL;
        for (size_t j = 0; j < access->n_tickets && !digest; j++) {
            const Drover__V1__Ticket *ticket = access->tickets[j];
            bool is_theirs =
                ticket->player == player->id && ticket->digest.len == TICKET_DIGEST_BYTES;
            digest = is_theirs ? ticket->digest.data : NULL;
        }
        if (!player->is_bot) {
            players_hold(host->players, player->id, digest);
        }
    }
}

void keeping_resume(Host *host, const Checkpoint *checkpoint)
{
    Arena arena = {0};
    const Drover__V1__Access *access =
        codec_unpack(&drover__v1__access__descriptor, checkpoint->access.items,
                     checkpoint->access.count, &arena);
    restore_access(host, access ? access : &(Drover__V1__Access)DROVER__V1__ACCESS__INIT);
    arena_free(&arena);

    if (checkpoint->world.count > 0) {
        char time[32];
        Json fields = {0};
        json_unsigned(&fields, "tick", checkpoint->tick);
        log_event(host->log, LOG_INFO, "resumed", &fields, "Resumed from %s at %s (tick %llu)",
                  host->options->state_path, status_spell_time(checkpoint->tick, time, sizeof time),
                  (unsigned long long)checkpoint->tick);
    }
}

static void save_access(Host *host, Bytes *saved)
{
    const Players *players = host->players;
    const Access *rules = gateway_access(host->gateway);
    // Messages that are laid end to end read as one, with their lists joined.
    for (uint32_t i = 0; i < players->tickets.count; i++) {
        Drover__V1__Ticket ticket = DROVER__V1__TICKET__INIT;
        ticket.player = players->tickets.items[i].player;
        ticket.digest =
            (ProtobufCBinaryData){TICKET_DIGEST_BYTES, players->tickets.items[i].digest};
        Drover__V1__Access access = DROVER__V1__ACCESS__INIT;
        access.n_tickets = 1;
        access.tickets = (Drover__V1__Ticket *[]){&ticket};
        codec_pack(&access.base, saved);
    }
    for (uint32_t i = 0; i < rules->bans.count; i++) {
        Drover__V1__Access access = DROVER__V1__ACCESS__INIT;
        access.n_bans = 1;
        access.bans = &(ProtobufCBinaryData){sizeof(Address), rules->bans.items[i].ip.s6_addr};
        codec_pack(&access.base, saved);
    }
}

void keeping_save(Host *host)
{
    if (!host->state) {
        return;
    }
    Checkpoint *checkpoint = state_folder_begin_save(host->state);
    run_save(host->run, checkpoint);
    checkpoint->scene = host->scene_stamp;
    save_access(host, &checkpoint->access);
    state_folder_end_save(host->state);
    save_schedule_begin(&host->saves, run_view(host->run)->tick);
}

void keeping_change_scene(Host *host, const Scene *next)
{
    if (host->state) {
        keeping_save(host);
        host->scene_stamp = scene_stamp(next);
    }
}

void keeping_save_if_due(Host *host)
{
    if (host->state && save_schedule_is_due(&host->saves, run_view(host->run)->tick,
                                            state_folder_is_busy(host->state))) {
        keeping_save(host);
    }
}
