// Each announcement is one event, with the same facts as a sentence and as fields.

#include "host/announce.h"

#include "host/invitation.h"
#include "room/run/status.h"

static const double SLOW_BELOW_PERCENT = 90;
static const double RECOVERED_ABOVE_PERCENT = 98;

void announce_listening(const Host *host)
{
    const View *view = run_view(host->run);
    const WorldOptions *world = run_world_options(host->run);
    uint32_t threads = workers_count(host->workers);
    char bound[INET6_ADDRSTRLEN];
    address_spell(host->bound, bound);

    Json fields = {0};
    json_unsigned(&fields, "port", host->port);
    json_unsigned(&fields, "web_port", host->web_port);
    json_unsigned(&fields, "admin_port", http_port(host->admin));
    if (host->admin_token == host->random_token) {
        json_text(&fields, "admin_token", host->admin_token);
    }
    json_text(&fields, "bind", bound);
    json_text(&fields, "scene", view->scene_name);
    json_unsigned(&fields, "seed", world->seed);
    json_text(&fields, "simd", SIMD_NAMES[world->simd]);
    json_unsigned(&fields, "threads", threads);
    log_event(host->log, LOG_INFO, "listening", &fields,
              "Hosting %s on %s:%u with %u actor%s (%s, %u thread%s). Ctrl-C stops it.",
              view->scene_name, bound, host->port, view->actor_count, plural(view->actor_count),
              SIMD_NAMES[world->simd], threads, plural(threads));
    if (host->log->format == LOG_TEXT) {
        invitation_print(host);
    }
}

// Once for each spell, however long it lasts.
static void announce_speed(Host *host, double percent)
{
    if (!host->is_slow && percent < SLOW_BELOW_PERCENT) {
        host->is_slow = true;
        log_event(host->log, LOG_WARNING, "slow", NULL,
                  "the world is running at %.0f%% of its speed; the server has too much to do, or "
                  "was held up",
                  percent);
    } else if (host->is_slow && percent > RECOVERED_ABOVE_PERCENT) {
        host->is_slow = false;
        log_event(host->log, LOG_INFO, "slow_recovered", NULL, "The world is back at full speed");
    }
}

void announce_status(Host *host)
{
    const View *view = run_view(host->run);
    GatewayStatus status = gateway_status(host->gateway);
    StatusMark then = host->status_mark;
    StatusMark now = {clock_now_ns(),
                      host->tick_times.ticks,
                      host->tick_times.late_ticks,
                      host->tick_times.total_ns,
                      status.replication.traffic.bytes_sent,
                      *run_times(host->run)};
    host->status_mark = now;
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
    if (status.replication.spectators > 0) {
        snprintf(watching, sizeof watching, ", %u watching", status.replication.spectators);
    }
    if (late_percent >= 1) {
        snprintf(late, sizeof late, ", %.0f%% late", late_percent);
    }
    log_event(host->log, LOG_INFO, "status", &fields,
              "%s  %s%s | %u player%s, %u bot%s%s | tick %.2f ms%s",
              status_spell_time(view->tick + TICKS_PER_SECOND / 2, time, sizeof time),
              host->control.is_paused ? "paused; " : "", game, status.replication.players,
              plural(status.replication.players), bots, plural(bots), watching, tick_ms, late);
    announce_speed(host, 100 * (double)ns_from_ticks(now.ticks - then.ticks) /
                             (double)(now.at_ns - then.at_ns));
}

void announce_overlap(const Host *host)
{
    Json fields = {0};
    json_boolean(&fields, "overlapping", host->overlaps);
    log_event(host->log, LOG_INFO, "overlap", &fields, "%s",
              host->overlaps ? "Ticks are nearly full, so the world now steps one tick ahead. "
                               "Inputs show one tick later."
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
