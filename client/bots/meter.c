// Turns one connection's running counters into samples and sums.

#include "bots/meter.h"

static void add_seconds(Tally *tally, Measure measure, double seconds)
{
    histogram_add(&tally->measures[measure], seconds * 1000);
}

void meter_note_sent(Meter *meter, const SessionStatus *status, double now_s)
{
    while (meter->input_sent < status->input_sent) {
        meter->input_sent_s[++meter->input_sent % METER_INPUTS] = now_s;
    }
}

bool meter_note_received(Meter *meter, const SessionStatus *status, double now_s, Tally *tally)
{
    if (status->round_trip_s != meter->round_trip_s) {
        meter->round_trip_s = status->round_trip_s;
        add_seconds(tally, MEASURE_RTT_MS, status->round_trip_s);
    }
    if (status->frames_applied == meter->frames) {
        return false;
    }
    if (meter->frames == 0) {
        add_seconds(tally, MEASURE_JOIN_MS, now_s - meter->started_s);
        meter->settled_s = now_s;
    } else {
        add_seconds(tally, MEASURE_GAP_MS, now_s - meter->frame_s);
    }
    meter->frames = status->frames_applied;
    meter->frame_s = now_s;

    // After a lost frame, this is the first sight of the effect of several inputs.
    while (meter->input_applied < status->input_applied &&
           meter->input_applied < meter->input_sent) {
        if (meter->input_sent - ++meter->input_applied < METER_INPUTS) {
            double sent_s = meter->input_sent_s[meter->input_applied % METER_INPUTS];
            add_seconds(tally, MEASURE_INPUT_MS, now_s - sent_s);
        }
    }
    return true;
}

void meter_settle(Meter *meter, const Client *client, double now_s, Tally *tally)
{
    if (meter->frames == 0) {
        return;
    }
    const Session *session = client_session(client);
    double seconds = now_s - meter->settled_s;
    meter->settled_s = now_s;
    tally->sums[SUM_BOT_SECONDS] += seconds;
    tally->sums[SUM_ACTOR_SECONDS] += seconds * replica_actor_count(session_replica(session));

    LinkBytes incoming = client_incoming(client);
    tally->sums[SUM_GAME_BYTES] += (double)(incoming.game_bytes - meter->incoming.game_bytes);
    tally->sums[SUM_PROBE_BYTES] += (double)(incoming.probe_bytes - meter->incoming.probe_bytes);
    meter->incoming = incoming;
    for (int content = 0; content < CONTENT_COUNT; content++) {
        uint64_t bytes = session_status(session)->content_bytes[content];
        tally->sums[SUM_CONTENT_BYTES + content] += (double)(bytes - meter->content_bytes[content]);
        meter->content_bytes[content] = bytes;
    }
}
