// Each announcement is one event, with the same facts as a sentence and as fields.

#include "host/announce.h"

#include <errno.h>
#include <limits.h>

#include "host/status.h"

// The viewer is installed beside the server, so whatever path found the one will find the other.
static const char *spell_viewer(char text[PATH_MAX])
{
    int folder_size = (int)(program_invocation_short_name - program_invocation_name);
    snprintf(text, PATH_MAX, "%.*sdrover-view", folder_size, program_invocation_name);
    return text;
}

static void list_network_addresses(const Host *host)
{
    uv_interface_address_t *interfaces;
    int count;
    if (uv_interface_addresses(&interfaces, &count) != 0) {
        return;
    }
    for (int i = 0; i < count; i++) {
        const struct sockaddr_in *ipv4 = &interfaces[i].address.address4;
        char text[INET6_ADDRSTRLEN];
        if (!interfaces[i].is_internal && ipv4->sin_family == AF_INET) {
            log_info(host->log, "  From the network:  drover-view %s:%u",
                     address_spell(address_from_ipv4(ipv4->sin_addr.s_addr), text), host->port);
        }
    }
    uv_free_interface_addresses(interfaces, count);
}

void announce_listening(const Host *host)
{
    const View *view = run_view(host->run);
    const WorldOptions *world = run_world_options(host->run);
    uint32_t threads = workers_count(host->workers);
    char bound[INET6_ADDRSTRLEN];
    address_spell(host->bound, bound);
    bool is_everywhere = strcmp(bound, "0.0.0.0") == 0;
    char viewer[PATH_MAX];

    Json fields = {0};
    json_unsigned(&fields, "port", host->port);
    json_text(&fields, "bind", bound);
    json_text(&fields, "scene", view->scene_name);
    json_unsigned(&fields, "seed", world->seed);
    json_text(&fields, "simd", SIMD_NAMES[world->simd]);
    json_unsigned(&fields, "threads", threads);
    log_event(host->log, LOG_INFO, "listening", &fields,
              "Hosting %s on %s:%u with %u actor%s (%s, %u thread%s). Ctrl-C stops it.",
              view->scene_name, bound, host->port, view->actor_count, plural(view->actor_count),
              SIMD_NAMES[world->simd], threads, plural(threads));
    if (host->log->format != LOG_TEXT) {
        return;
    }
    log_info(host->log, "  To join:           %s %s:%u", spell_viewer(viewer),
             is_everywhere ? "127.0.0.1" : bound, host->port);
    if (is_everywhere) {
        list_network_addresses(host);
    } else if (address_is_loopback(host->bound)) {
        log_info(host->log, "  To let friends in: start with --bind 0.0.0.0");
    }
}

static uint32_t count_bots(const View *view)
{
    uint32_t bots = 0;
    for (uint32_t i = 0; i < view->players.count; i++) {
        bots += view->players.items[i].is_bot;
    }
    return bots;
}

void announce_status(Host *host)
{
    const View *view = run_view(host->run);
    ReplicationStatus guests = guests_status(host->guests);
    StatusMark then = host->status_mark;
    StatusMark now = {clock_now_ns(), host->tick_times.late_ticks, host->tick_times.total_ns,
                      guests.traffic.bytes_sent, *run_times(host->run)};
    host->status_mark = now;
    double ticks = (double)(now.stages.ticks - then.stages.ticks);
    double tick_ms = ms_from_ns(now.total_ns - then.total_ns) / ticks;
    double late_percent = 100 * (double)(now.late_ticks - then.late_ticks) / ticks;
    uint32_t bots = count_bots(view);

    Json fields = {0};
    json_unsigned(&fields, "tick", view->tick);
    json_unsigned(&fields, "actors", view->actor_count);
    json_unsigned(&fields, "players", guests.players);
    json_unsigned(&fields, "spectators", guests.spectators);
    json_unsigned(&fields, "bots", bots);
    json_unsigned(&fields, "penned", view->standing.penned);
    json_unsigned(&fields, "sent_bytes_s",
                  (now.bytes_sent - then.bytes_sent) * 1000 /
                      ((now.at_ns - then.at_ns) / NS_PER_MS));
    json_fixed(&fields, "tick_ms", tick_ms, 3);
    json_fixed(&fields, "tick_p99_ms", tick_times_percentile_ms(&host->tick_times, 0.99), 3);
    json_fixed(&fields, "late_ticks_percent", late_percent, 2);
    json_boolean(&fields, "overlapping", host->overlaps);
    stage_times_write(&now.stages, &then.stages, &fields);

    char time[32];
    char game[STATUS_TEXT_CAPACITY];
    char watching[32] = "";
    char late[32] = "";
    if (!status_describe_game(view, game)[0]) {
        snprintf(game, sizeof game, "%u actor%s", view->actor_count, plural(view->actor_count));
    }
    if (guests.spectators > 0) {
        snprintf(watching, sizeof watching, ", %u watching", guests.spectators);
    }
    if (late_percent >= 1) {
        snprintf(late, sizeof late, ", %.0f%% late", late_percent);
    }
    log_event(host->log, LOG_INFO, "status", &fields,
              "%s  %s | %u player%s, %u bot%s%s | tick %.2f ms%s",
              status_spell_time(view->tick + TICKS_PER_SECOND / 2, time, sizeof time), game,
              guests.players, plural(guests.players), bots, plural(bots), watching, tick_ms, late);
}

void announce_overlap(const Host *host)
{
    Json fields = {0};
    json_boolean(&fields, "overlapping", host->overlaps);
    log_event(host->log, LOG_INFO, "overlap", &fields, "%s",
              host->overlaps ? "Ticks are nearly full, so the world now steps while the last tick "
                               "is sent. Inputs show one tick later."
                             : "Ticks have room again, so inputs show without delay.");
}

void announce_stopped(const Host *host, const RunResult *result, const char *game)
{
    char hash[HASH_TEXT_CAPACITY];
    char time[32];
    Json fields = {0};
    json_unsigned(&fields, "ticks", result->ticks);
    json_text(&fields, "hash", status_spell_hash(result->hash, hash));
    json_unsigned(&fields, "penned", result->totals.penned);
    json_unsigned(&fields, "late_ticks", host->tick_times.late_ticks);
    stage_times_write(&result->times, &(StageTimes){0}, &fields);
    log_event(host->log, LOG_INFO, "stopped", &fields, "Stopped after %s%s%s",
              status_spell_time(result->ticks, time, sizeof time), game[0] ? "; " : "", game);
}
