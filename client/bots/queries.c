// Requests and replies may be lost or repeated. The room says which tick is wanted next, so the
// next request makes up for either.

#include "bots/queries.h"

static const double QUERY_INTERVAL_S = 0.2;

static void send_request(Session *session, const Drover__V1__ProbeRequest *request)
{
    uint8_t data[PROTOCOL_SMALLEST_MTU];
    assert(drover__v1__probe_request__get_packed_size(request) <= sizeof data);
    session_send_probe(session, data, drover__v1__probe_request__pack(request, data));
}

void query_truth(Session *session)
{
    Drover__V1__TruthRequest truth = DROVER__V1__TRUTH_REQUEST__INIT;
    Drover__V1__ProbeRequest request = DROVER__V1__PROBE_REQUEST__INIT;
    request.body_case = DROVER__V1__PROBE_REQUEST__BODY_TRUTH;
    request.truth = &truth;
    send_request(session, &request);
}

void query_labels(Session *session, uint64_t *ids, size_t count)
{
    Drover__V1__LabelsRequest labels = DROVER__V1__LABELS_REQUEST__INIT;
    labels.ids = ids;
    labels.n_ids = count;
    Drover__V1__ProbeRequest request = DROVER__V1__PROBE_REQUEST__INIT;
    request.body_case = DROVER__V1__PROBE_REQUEST__BODY_LABELS;
    request.labels = &labels;
    send_request(session, &request);
}

void query_tick_times(SharedRoom *room, Session *session, double now_s)
{
    double due_s = room->next_query_s;
    if (now_s < due_s ||
        !atomic_compare_exchange_strong(&room->next_query_s, &due_s, now_s + QUERY_INTERVAL_S)) {
        return;
    }
    Drover__V1__TickTimesRequest times = DROVER__V1__TICK_TIMES_REQUEST__INIT;
    times.first = room->next_server_tick;
    Drover__V1__ProbeRequest request = DROVER__V1__PROBE_REQUEST__INIT;
    request.body_case = DROVER__V1__PROBE_REQUEST__BODY_TICK_TIMES;
    request.tick_times = &times;
    send_request(session, &request);
}

void query_take_tick_times(SharedRoom *room, const Drover__V1__TickTimes *times, Tally *tally)
{
    uint64_t wanted = room->next_server_tick, end = times->first + times->n_took_us;
    if (times->n_late != times->n_took_us || end <= wanted ||
        !atomic_compare_exchange_strong(&room->next_server_tick, &wanted, end)) {
        return;
    }
    for (uint64_t i = wanted > times->first ? wanted - times->first : 0; i < times->n_late; i++) {
        histogram_add(&tally->measures[MEASURE_TICK_MS], times->took_us[i] / 1000.0);
        tally->sums[SUM_LATE_TICKS] += times->late[i] != 0;
    }
}
