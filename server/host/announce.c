// Each announcement is one event, with the same facts as a sentence and as fields.

#include "host/announce.h"

#include "host/join_links.h"
#include "room/run/status.h"
#include "secure/key_file.h"

#define STATUS_PERIOD_NS (5 * NS_PER_SECOND)

enum {
    OTHERS_CAPACITY = 64
};

static const double SLOW_BELOW_PERCENT = 90;
static const double RECOVERED_ABOVE_PERCENT = 98;

void announce_listening(const Run *run, const Ports *ports, const Admin *admin, const Log *log)
{
    const View *view = run_view(run);
    const WorldOptions *world = run_world_options(run);
    uint32_t threads = workers_count(world->workers);
    char bound[INET6_ADDRSTRLEN];
    address_spell(ports->bound, bound);

    Json fields = {0};
    json_unsigned(&fields, "port", ports->port);
    json_unsigned(&fields, "web_port", ports->web_port);
    json_unsigned(&fields, "admin_port", http_port(admin->http));
    if (admin->token == admin->random_token) {
        json_text(&fields, "admin_token", admin->token);
    }
    json_text(&fields, "key",
              key_spell(gateway_public_key(admin->gateway), (char[KEY_TEXT_CAPACITY]){0}));
    json_text(&fields, "bind", bound);
    json_text(&fields, "scene", view->scene_name);
    json_unsigned(&fields, "seed", world->seed);
    json_text(&fields, "simd", SIMD_NAMES[world->simd]);
    json_unsigned(&fields, "threads", threads);
    log_event(log, LOG_INFO, "listening", &fields,
              "Hosting %s on %s:%u with %u actor%s (%s, %u thread%s). Ctrl-C stops it.",
              view->scene_name, bound, ports->port, view->actor_count, plural(view->actor_count),
              SIMD_NAMES[world->simd], threads, plural(threads));
    if (log->format == LOG_TEXT) {
        join_links_print(ports, admin, log);
    }
}

// Once for each spell, however long it lasts.
static void announce_speed(StatusLine *line, double percent, const Log *log)
{
    if (!line->is_slow && percent < SLOW_BELOW_PERCENT) {
        line->is_slow = true;
        log_event(log, LOG_WARNING, "slow", NULL,
                  "the world is running at %.0f%% of its speed; the server has too much to do, or "
                  "was held up",
                  percent);
    } else if (line->is_slow && percent > RECOVERED_ABOVE_PERCENT) {
        line->is_slow = false;
        log_event(log, LOG_INFO, "slow_recovered", NULL, "The world is back at full speed");
    }
}

// For each tick of the main room. More cores shorten all but the serial part.
static void write_processor_times(const StatusSums *now, const StatusSums *then, Json *fields)
{
    double ticks = (double)(now->main_ticks - then->main_ticks);
    double all_ms = ms_from_ns(now->processor_ns - then->processor_ns) / ticks;
    double parallel_ms = ms_from_ns(now->parallel_ns - then->parallel_ns) / ticks;
    json_fixed(fields, "cpu_ms", all_ms, 3);
    json_fixed(fields, "serial_ms", fmax(all_ms - parallel_ms, 0), 3);
}

static StatusSums take_sums(const Lobby *lobby, const Gateway *gateway, const GatewayStatus *status)
{
    const LobbyTotals *times = lobby_totals(lobby);
    return (StatusSums){
        .at_ns = clock_now_ns(),
        .main_ticks = room_status(lobby_room(lobby, 0)->room)->tick_times.ticks,
        .ticks = times->ticks,
        .late_ticks = times->late_ticks,
        .total_ns = times->total_ns,
        .bytes_sent = status->replication.traffic.bytes_sent,
        .stages = times->stages,
        .processor_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID),
        .parallel_ns = workers_parallel_ns(gateway_workers(gateway)) + times->quick_ns,
    };
}

// What follows the players and the bots: often nothing.
static const char *spell_others(uint32_t spectators, uint32_t rooms, char text[OTHERS_CAPACITY])
{
    text[0] = '\0';
    int used = spectators > 0 ? snprintf(text, OTHERS_CAPACITY, ", %u watching", spectators) : 0;
    if (rooms > 1) {
        snprintf(text + used, (size_t)(OTHERS_CAPACITY - used), ", %u rooms", rooms);
    }
    return text;
}

void announce_status(StatusLine *line, const Lobby *lobby, const Gateway *gateway, const Log *log)
{
    StatusSums then = line->last;
    if (clock_now_ns() - then.at_ns < STATUS_PERIOD_NS) {
        return;
    }
    const Room *room = lobby_room(lobby, 0)->room;
    const LobbyTotals *times = lobby_totals(lobby);
    const View *view = run_view(room_run(room));
    GatewayStatus status = gateway_status(gateway);
    StatusSums now = take_sums(lobby, gateway, &status);
    line->last = now;
    double ticks = (double)(now.ticks - then.ticks);
    double tick_ms = ms_from_ns(now.total_ns - then.total_ns) / ticks;
    double late_percent = 100 * (double)(now.late_ticks - then.late_ticks) / ticks;
    uint32_t bots = status_count_bots(view);

    Json fields = {0};
    json_unsigned(&fields, "tick", view->tick);
    json_unsigned(&fields, "actors", view->actor_count);
    json_unsigned(&fields, "players", status.replication.players);
    json_unsigned(&fields, "spectators", status.replication.spectators);
    json_unsigned(&fields, "bots", bots);
    json_unsigned(&fields, "rooms", lobby_count(lobby));
    json_unsigned(&fields, "penned", view->standing.penned);
    json_unsigned(&fields, "sent_bytes_s",
                  (now.bytes_sent - then.bytes_sent) * 1000 /
                      ((now.at_ns - then.at_ns) / NS_PER_MS));
    json_fixed(&fields, "tick_ms", tick_ms, 3);
    json_fixed(&fields, "tick_p99_ms", tick_times_percentile_ms(&times->longest, 0.99), 3);
    json_fixed(&fields, "late_ticks_percent", late_percent, 2);
    write_processor_times(&now, &then, &fields);
    json_boolean(&fields, "overlapping", room_status(room)->overlaps);
    stage_times_write(&now.stages, &then.stages, &fields);

    char time[32];
    char game[STATUS_TEXT_CAPACITY];
    char others[OTHERS_CAPACITY];
    char late[32] = "";
    if (!status_describe_game(view, game)[0]) {
        snprintf(game, sizeof game, "%u actor%s", view->actor_count, plural(view->actor_count));
    }
    if (late_percent >= 1) {
        snprintf(late, sizeof late, ", %.0f%% late", late_percent);
    }
    log_event(
        log, LOG_INFO, "status", &fields, "%s  %s%s | %u player%s, %u bot%s%s | tick %.2f ms%s",
        status_spell_time(view->tick + TICKS_PER_SECOND / 2, time, sizeof time),
        room_status(room)->is_paused ? "paused; " : "", game, status.replication.players,
        plural(status.replication.players), bots, plural(bots),
        spell_others(status.replication.spectators, lobby_count(lobby), others), tick_ms, late);
    announce_speed(line,
                   100 * (double)ns_from_ticks(now.main_ticks - then.main_ticks) /
                       (double)(now.at_ns - then.at_ns),
                   log);
}

void announce_stopped(const Lobby *lobby, const RunResult *result, const char *game, const Log *log)
{
    char hash[HASH_TEXT_CAPACITY];
    char time[32];
    Json fields = {0};
    json_unsigned(&fields, "ticks", result->ticks);
    json_text(&fields, "hash", status_spell_hash(result->hash, hash));
    json_unsigned(&fields, "penned", result->totals.penned);
    json_unsigned(&fields, "late_ticks", lobby_totals(lobby)->late_ticks);
    stage_times_write(&result->times, &(StageTimes){0}, &fields);
    log_event(log, LOG_INFO, "stopped", &fields, "Stopped after %s%s%s",
              status_spell_time(result->ticks, time, sizeof time), game[0] ? "; " : "", game);
}
