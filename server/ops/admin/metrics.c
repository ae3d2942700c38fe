// Every label's value is one of the program's own words. No text from a player or a scene gets in,
// so nobody can forge a line or add series without end. Nor does a room's code, which is a secret:
// the figures are sums over all rooms.

#include "ops/admin/metrics.h"

#include <stdarg.h>

#include "base/memory.h"

__attribute__((format(printf, 2, 3))) static void add(Bytes *text, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    bytes_append(text, line, strlen(line));
}

static void describe(Bytes *text, const char *name, const char *type, const char *help)
{
    add(text, "# HELP drover_%s %s\n# TYPE drover_%s %s\n", name, help, name, type);
}

static void add_plain_figures(const Lobby *lobby, uint32_t seats, const GatewayStatus *status,
                              Bytes *text)
{
    uint64_t actors = 0, awake = 0, slow = 0;
    const HostedRoom *hosted;
    for (uint32_t i = 0; (hosted = lobby_room(lobby, i)); i++) {
        actors += hosted->summary.actors;
        awake += hosted->is_awake;
        slow += hosted->is_awake && hosted_room_is_slow(hosted);
    }
    const struct {
        const char *name, *help;
        uint64_t value;
    } figures[] = {
        {"rooms", "Open rooms.", lobby_count(lobby)},
        {"max_rooms", "The most rooms that may be open.", lobby_options(lobby)->max_rooms},
        {"awake_rooms", "Rooms that are ticking.", awake},
        {"slow_rooms", "Rooms whose ticks are long, and are run apart from the others.", slow},
        {"opened_rooms_total", "Rooms that have been opened.", lobby_totals(lobby)->opened},
        {"actors", "Actors in play.", actors},
        {"players", "Connected players.", status->replication.players},
        {"max_players", "Seats for players and spectators.", seats},
        {"spectators", "Connected spectators.", status->replication.spectators},
        {"late_ticks_total", "Ticks that ended after the next was due.",
         lobby_totals(lobby)->late_ticks},
        {"sent_bytes_total", "Bytes of messages sent.", status->replication.traffic.bytes_sent},
        {"received_bytes_total", "Bytes of messages received.",
         status->replication.traffic.bytes_received},
        {"sent_frames_total", "Frames sent.", status->replication.traffic.frames_sent},
        {"lost_frames_total", "Frames that clients did not get in time.",
         status->replication.traffic.frames_lost},
        {"refused_calls_total", "Clients' calls that were not allowed.",
         status->replication.traffic.calls_refused},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        describe(text, figures[i].name, strstr(figures[i].name, "_total") ? "counter" : "gauge",
                 figures[i].help);
        add(text, "drover_%s %llu\n", figures[i].name, (unsigned long long)figures[i].value);
    }
}

static void add_tick_times(const LobbyTotals *totals, Bytes *text)
{
    static const double QUANTILES[] = {0.5, 0.99, 1};
    describe(text, "tick_seconds", "summary",
             "The time of a tick. Quantiles are of the slowest room's, over the last 10 s.");
    for (size_t i = 0; i < COUNT_OF(QUANTILES); i++) {
        add(text, "drover_tick_seconds{quantile=\"%g\"} %.6f\n", QUANTILES[i],
            tick_times_percentile_ms(&totals->longest, QUANTILES[i]) / 1000);
    }
    add(text, "drover_tick_seconds_sum %.6f\ndrover_tick_seconds_count %llu\n",
        ms_from_ns(totals->total_ns) / 1000, (unsigned long long)totals->ticks);

    describe(text, "tick_phase_seconds_total", "counter", "Time spent in each part of the tick.");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        add(text, "drover_tick_phase_seconds_total{phase=\"%s\"} %.6f\n", STAGE_NAMES[stage],
            ms_from_ns(totals->stages.stage_ns[stage]) / 1000);
    }
}

void metrics_write(const Lobby *lobby, const Gateway *gateway, Bytes *text)
{
    GatewayStatus status = gateway_status(gateway);
    describe(text, "build_info", "gauge", "The version and the instruction set.");
    add(text, "drover_build_info{version=\"" DROVER_VERSION "\",simd=\"%s\"} 1\n",
        SIMD_NAMES[lobby_totals(lobby)->simd]);
    add_plain_figures(lobby, gateway_rules(gateway)->max_players, &status, text);
    add_tick_times(lobby_totals(lobby), text);
    describe(text, "refusals_total", "counter", "Connections that the server ended, by reason.");
    for (Refusal reason = REFUSAL_NONE + 1; reason < REFUSAL_COUNT; reason++) {
        if (reason == REFUSAL_OTHER) {
            continue;
        }
        add(text, "drover_refusals_total{reason=\"%s\"} %llu\n", REFUSAL_SPELLINGS[reason].name,
            (unsigned long long)status.refusals[reason]);
    }
}
