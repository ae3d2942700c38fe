// Requests wait in a short queue, one of each kind for a connection, and the rest are dropped.

#include "replication/probes.h"

#include <assert.h>

#include "base/memory.h"
#include "drover/v1/probe.pb-c.h"
#include "replication/labels.h"

enum {
    REMEMBERED_TICKS = 1024,
    TICKS_IN_A_REPLY = 80, // at up to six bytes each
    MOST_WAITING = 128,
    ANSWERS_IN_A_TICK = 10,
};

typedef struct Request {
    Connection *connection;
    bool wants_truth; // otherwise tick times
    uint64_t first;
} Request;

typedef struct LabelsRequest {
    Connection *connection; // null if it has gone
    size_t count;
    uint64_t ids[PROTOCOL_LABELS_AT_ONCE];
} LabelsRequest;

struct Probes {
    uint64_t next_tick; // from 1
    uint32_t took_us[REMEMBERED_TICKS];
    bool late[REMEMBERED_TICKS];
    Request waiting[MOST_WAITING];
    uint32_t waiting_count;
    ARRAY(LabelsRequest) for_labels; // these are cheap, so all are answered in each tick
};

Probes *probes_create(void)
{
    Probes *probes = MEMORY_NEW(Probes);
    probes->next_tick = 1;
    return probes;
}

void probes_destroy(Probes *probes)
{
    if (probes) {
        ARRAY_FREE(&probes->for_labels);
    }
    free(probes);
}

void probes_note_tick(Probes *probes, uint64_t took_ns, bool late)
{
    uint64_t at = probes->next_tick++ % REMEMBERED_TICKS;
    probes->took_us[at] = (uint32_t)fmin((double)took_ns / 1000, UINT32_MAX);
    probes->late[at] = late;
}

static void enqueue(Probes *probes, Request request)
{
    for (uint32_t i = 0; i < probes->waiting_count; i++) {
        const Request *other = &probes->waiting[i];
        if (other->connection == request.connection && other->wants_truth == request.wants_truth) {
            return;
        }
    }
    if (probes->waiting_count < MOST_WAITING) {
        probes->waiting[probes->waiting_count++] = request;
    }
}

static void enqueue_labels(Probes *probes, Connection *connection,
                           const Drover__V1__LabelsRequest *asked)
{
    if (asked->n_ids > 0 && asked->n_ids <= PROTOCOL_LABELS_AT_ONCE &&
        probes->for_labels.count < MOST_WAITING) {
        LabelsRequest request = {connection, .count = asked->n_ids};
        memcpy(request.ids, asked->ids, asked->n_ids * sizeof *asked->ids);
        ARRAY_PUSH(&probes->for_labels, request);
    }
}

void probes_receive(void *probes, Connection *connection, const uint8_t *data, size_t size)
{
    Drover__V1__ProbeRequest *request = drover__v1__probe_request__unpack(NULL, size, data);
    if (!request) {
        return;
    }
    if (request->body_case == DROVER__V1__PROBE_REQUEST__BODY_TICK_TIMES) {
        enqueue(probes, (Request){connection, .first = request->tick_times->first});
    } else if (request->body_case == DROVER__V1__PROBE_REQUEST__BODY_TRUTH &&
               replication_connection_status(connection).audit) {
        enqueue(probes, (Request){connection, .wants_truth = true});
    } else if (request->body_case == DROVER__V1__PROBE_REQUEST__BODY_LABELS &&
               replication_connection_status(connection).audit) {
        enqueue_labels(probes, connection, request->labels);
    }
    drover__v1__probe_request__free_unpacked(request, NULL);
}

static void send_reply(void *connection, const uint8_t *data, size_t size)
{
    replication_send_probe(connection, data, size);
}

static void tell_tick_times(const Probes *probes, Request request)
{
    uint32_t took_us[TICKS_IN_A_REPLY];
    protobuf_c_boolean late[TICKS_IN_A_REPLY];
    Drover__V1__TickTimes times = DROVER__V1__TICK_TIMES__INIT;
    uint64_t next = probes->next_tick;
    times.first = request.first == 0 || request.first > next ? next
                  : next - request.first > REMEMBERED_TICKS  ? next - REMEMBERED_TICKS
                                                             : request.first;
    times.took_us = took_us;
    times.late = late;
    for (uint64_t tick = times.first; tick < next && times.n_late < TICKS_IN_A_REPLY; tick++) {
        took_us[times.n_took_us++] = probes->took_us[tick % REMEMBERED_TICKS];
        late[times.n_late++] = probes->late[tick % REMEMBERED_TICKS];
    }

    Drover__V1__ProbeReply reply = DROVER__V1__PROBE_REPLY__INIT;
    reply.body_case = DROVER__V1__PROBE_REPLY__BODY_TICK_TIMES;
    reply.tick_times = &times;
    uint8_t data[PROTOCOL_SMALLEST_MTU];
    assert(drover__v1__probe_reply__get_packed_size(&reply) <= sizeof data);
    send_reply(request.connection, data, drover__v1__probe_reply__pack(&reply, data));
}

static void tell_truth(const View *view, Connection *connection)
{
    ConnectionStatus status = replication_connection_status(connection);
    Observer observer = {status.player, status.has_viewpoint, status.viewpoint};
    // Only where a spectator looks is taken on trust.
    const ViewPlayer *player = view_find_player(view, status.player);
    if (player && view_has_actor(view, player->herder)) {
        observer.has_viewpoint = true;
        observer.viewpoint = view->motions.items[id_slot(player->herder)].position;
    }
    truth_tell(view, observer, send_reply, connection);
}

void probes_answer(Probes *probes, const View *view)
{
    for (uint32_t i = 0; i < probes->for_labels.count; i++) {
        const LabelsRequest *request = &probes->for_labels.items[i];
        if (request->connection) {
            labels_tell(view, request->ids, request->count, send_reply, request->connection);
        }
    }
    probes->for_labels.count = 0;

    uint32_t done = 0;
    for (; done < probes->waiting_count && done < ANSWERS_IN_A_TICK; done++) {
        Request request = probes->waiting[done];
        if (request.wants_truth) {
            tell_truth(view, request.connection);
        } else {
            tell_tick_times(probes, request);
        }
    }
    probes->waiting_count -= done;
    memmove(probes->waiting, probes->waiting + done, probes->waiting_count * sizeof(Request));
}

void probes_forget(Probes *probes, const Connection *connection)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < probes->waiting_count; i++) {
        if (probes->waiting[i].connection != connection) {
            probes->waiting[kept++] = probes->waiting[i];
        }
    }
    probes->waiting_count = kept;
    for (uint32_t i = 0; i < probes->for_labels.count; i++) {
        LabelsRequest *request = &probes->for_labels.items[i];
        request->connection = request->connection == connection ? NULL : request->connection;
    }
}
