// A connection's life, and the way that its messages come and go.

#include "replication/connection.h"

#include <assert.h>

#include "common/memory.h"
#include "common/text.h"

enum {
    PINGS_ANSWERED_EACH_TICK = 2,
    PREFETCH_STRIDE = 6,
};

ConnectionOptions replication_default_connection(Carrier carrier)
{
    return (ConnectionOptions){
        .carrier = carrier, .mtu_bytes = 1372, .budget_bytes_per_s = 256 * 1000};
}

Connection *replication_connect(Replication *replication, const ConnectionOptions *options)
{
    assert(options->mtu_bytes >= PROTOCOL_SMALLEST_MTU);
    Connection *connection = MEMORY_NEW(Connection);
    connection->options = *options;
    connection->index = replication->connections.count;
    connection->opened = replication->beat;
    ARRAY_PUSH(&replication->connections, connection);
    if (options->is_recording) {
        connection->options.budget_bytes_per_s = 0;
        greeting_welcome(replication, connection, &(Admission){0});
    }
    return connection;
}

void connection_seat(Replication *replication, Connection *connection, PlayerId player)
{
    connection->state = CONNECTION_ADMITTED;
    connection->player = player;
    connection->seat = MEMORY_NEW(Seat);
    connection->seat->knowledge = knowledge_create();
    ARRAY_RESERVE(&connection->seat->flight.said, 1);
    ARRAY_RESERVE(&connection->seat->flight.moved, 1);
    connection->seat->flight.heard = connection->seat->flight.stream_moved = replication->beat;
    connection->seat->budget =
        budget_create(connection->options.budget_bytes_per_s, replication->beat);
    if (player != NO_PLAYER) {
        int_map_set(&replication->by_player, player, connection->index);
        replication->players++;
    } else if (!connection->options.is_recording) {
        replication->spectators++;
    }
}

void connection_unseat(Replication *replication, Connection *connection)
{
    connection->state = CONNECTION_CLOSED;
    Seat *seat = connection->seat;
    if (!seat) {
        return;
    }
    if (connection->player != NO_PLAYER) {
        replication->players--;
    } else if (!connection->options.is_recording) {
        replication->spectators--;
    }
    knowledge_free(&seat->knowledge);
    names_free(&seat->names);
    ARRAY_FREE(&seat->flight.frames);
    ARRAY_FREE(&seat->flight.said);
    ARRAY_FREE(&seat->flight.moved);
    ARRAY_FREE(&seat->flight.parcel_names);
    call_queue_free(&seat->intent.calls);
    ARRAY_FREE(&seat->own_news);
    ARRAY_FREE(&seat->walls.sent);
    ARRAY_FREE(&seat->walls.waiting);
    call_queue_free(&seat->reliable_calls);
    call_queue_free(&seat->unreliable_calls);
    ARRAY_FREE(&seat->outgoing);
    ARRAY_FREE(&seat->outgoing_bytes);
    free(seat);
    connection->seat = NULL;
}

static void add_traffic(Traffic *sum, const Traffic *traffic)
{
    sum->bytes_sent += traffic->bytes_sent;
    sum->bytes_received += traffic->bytes_received;
    sum->frames_sent += traffic->frames_sent;
    sum->frames_lost += traffic->frames_lost;
    sum->calls_refused += traffic->calls_refused;
}

bool replication_disconnect(Replication *replication, Connection *connection, bool keep_player)
{
    connection_unseat(replication, connection);
    int_map_remove(&replication->by_player, connection->player);
    bool is_kept = connection->player != NO_PLAYER &&
                   inputs_add_departure(replication, connection->player, keep_player);
    add_traffic(&replication->closed_traffic, &connection->traffic);

    Connection *last = replication->connections.items[replication->connections.count - 1];
    ARRAY_SWAP_REMOVE(&replication->connections, connection->index);
    last->index = connection->index;
    if (last != connection && last->player != NO_PLAYER) {
        int_map_set(&replication->by_player, last->player, last->index);
    }
    free(connection);
    return is_kept;
}

void connection_send_now(Replication *replication, Connection *connection, Channel channel,
                         const WireServerMessage *message)
{
    replication->packed.count = 0;
    size_t size = codec_pack(&message->base, &replication->packed);
    connection->traffic.bytes_sent += size;
    const Carrier *carrier = &connection->options.carrier;
    carrier->send(carrier->context, channel, replication->packed.items, size);
}

void connection_queue(Seat *seat, Channel channel, size_t size)
{
    ARRAY_PUSH(&seat->outgoing, (Outgoing){channel, size});
}

void replication_refuse(Replication *replication, Connection *connection, Refusal reason,
                        const char *text)
{
    if (connection->state == CONNECTION_CLOSED) {
        return;
    }
    char cut_text[LIMIT_TEXT_BYTES + 1];
    text_copy(cut_text, sizeof cut_text, text ? text : REFUSAL_SPELLINGS[reason].text);
    WireGoodbye goodbye = DROVER__V1__GOODBYE__INIT;
    goodbye.reason = (Drover__V1__Refusal)reason;
    goodbye.text = cut_text;
    connection_send_now(replication, connection, CHANNEL_RELIABLE,
                        &SERVER_MESSAGE(GOODBYE, .goodbye = &goodbye));
    replication->refusals[reason]++;
    connection_unseat(replication, connection);
    const Carrier *carrier = &connection->options.carrier;
    if (carrier->close) {
        carrier->close(carrier->context, reason);
    }
}

static Refusal receive_from_admitted(Replication *replication, Connection *connection,
                                     const WireClientMessage *message)
{
    switch (message->body_case) {
    case DROVER__V1__CLIENT_MESSAGE__BODY_INPUT:
        connection->seat->flight.heard = replication->beat;
        return inputs_receive(connection, message->input);
    case DROVER__V1__CLIENT_MESSAGE__BODY_CALL:
        return inputs_receive_call(replication, connection, message->call);
    case DROVER__V1__CLIENT_MESSAGE__BODY_PING:
        if (connection->seat->intent.pings_answered < PINGS_ANSWERED_EACH_TICK) {
            connection->seat->intent.pings_answered++;
            connection_send_now(replication, connection, CHANNEL_FRAMES,
                                &SERVER_MESSAGE(PONG, .pong = message->ping));
        }
        return REFUSAL_NONE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_PROBE:
        if (replication->options.probe) {
            replication->options.probe(connection->options.carrier.context, message->probe.data,
                                       message->probe.len);
        }
        return REFUSAL_NONE;
    case DROVER__V1__CLIENT_MESSAGE__BODY_HELLO:
        return REFUSAL_BAD_MESSAGE;
    default:
        return REFUSAL_NONE; // from a later version
    }
}

void replication_receive(Replication *replication, Connection *connection, const uint8_t *data,
                         size_t size)
{
    if (connection->state == CONNECTION_CLOSED) {
        return;
    }
    if (size > LIMIT_CLIENT_MESSAGE_BYTES) {
        replication_refuse(replication, connection, REFUSAL_BAD_MESSAGE,
                           "a message from a client is at most 1,200 bytes");
        return;
    }
    arena_reset(&replication->arena);
    const WireClientMessage *message =
        codec_unpack(&drover__v1__client_message__descriptor, data, size, &replication->arena);
    if (!message || message->body_case != DROVER__V1__CLIENT_MESSAGE__BODY_PROBE) {
        connection->traffic.bytes_received += size;
    }

    Refusal refusal = REFUSAL_BAD_MESSAGE;
    if (message && connection->state == CONNECTION_ADMITTED) {
        refusal = receive_from_admitted(replication, connection, message);
    } else if (message && message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_HELLO) {
        greeting_receive(replication, connection, message->hello);
        return;
    }
    if (refusal != REFUSAL_NONE) {
        bool is_bad_call = refusal == REFUSAL_BAD_MESSAGE && message &&
                           message->body_case == DROVER__V1__CLIENT_MESSAGE__BODY_CALL;
        replication_refuse(
            replication, connection, refusal,
            is_bad_call ? "a call comes after the welcome, with a name of 1 to 64 bytes and up to "
                          "8 arguments: finite numbers, booleans or texts of at most 256 bytes"
                        : NULL);
    }
}

void replication_prefetch(const Connection *connection, int depth)
{
    if (depth == 0) {
        memory_prefetch_between(connection, connection->nonce);
    } else if (connection->seat) {
        memory_prefetch_between(&connection->seat->flight, &connection->seat->own_news);
    }
}

void connections_prefetch_beyond(const Replication *replication, uint32_t index)
{
    for (int depth = 0; depth < CONNECTION_DEPTHS; depth++) {
        uint32_t ahead = index + PREFETCH_STRIDE * (CONNECTION_DEPTHS - depth);
        if (ahead < replication->connections.count) {
            replication_prefetch(replication->connections.items[ahead], depth);
        }
    }
}

void replication_send_probe(Connection *connection, const uint8_t *data, size_t size)
{
    if (connection->state != CONNECTION_ADMITTED) {
        return;
    }
    Bytes packed = {0};
    codec_pack(&SERVER_MESSAGE(PROBE, .probe = {size, (uint8_t *)data}).base, &packed);
    const Carrier *carrier = &connection->options.carrier;
    carrier->send(carrier->context, CHANNEL_PROBES, packed.items, packed.count);
    ARRAY_FREE(&packed);
}

ConnectionStatus replication_connection_status(const Connection *connection)
{
    ConnectionStatus status = {.audit = connection->audit,
                               .player = connection->player,
                               .name = connection->name,
                               .traffic = connection->traffic};
    const Seat *seat = connection->seat;
    if (seat) {
        status.admitted = true;
        status.spectator = connection->player == NO_PLAYER;
        status.has_viewpoint = seat->has_viewpoint;
        status.viewpoint = seat->viewpoint;
        status.visible_actors = seat->knowledge.by_slot.count;
        status.round_trip_s = (float)seat->budget.delay * TICK_SECONDS;
        status.budget_bytes_per_s = (uint32_t)llrint(seat->budget.rate * TICKS_PER_SECOND);
    }
    return status;
}

ReplicationStatus replication_status(const Replication *replication)
{
    ReplicationStatus status = {.players = replication->players,
                                .spectators = replication->spectators,
                                .traffic = replication->closed_traffic};
    memcpy(status.refusals, replication->refusals, sizeof status.refusals);
    for (uint32_t i = 0; i < replication->connections.count; i++) {
        const Connection *connection = replication->connections.items[i];
        if (!connection->options.is_recording) {
            add_traffic(&status.traffic, &connection->traffic);
            status.visible_actors += replication_connection_status(connection).visible_actors;
        }
    }
    return status;
}
