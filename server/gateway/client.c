// A client may be refused in the middle of a listener's call, when its link cannot be closed, or of
// its room's tick, when its connection cannot be ended. So it is told at once, loses its connection
// when the room is at rest, and its link at the next sweep. It is freed when both have gone.

#include "gateway/client.h"

#include "base/text.h"

enum {
    // With this much reliable data waiting, a client gets no more frames until it has caught up.
    BUSY_QUEUE_BYTES = 256 << 10,
    MOST_KEPT_OUTBOX_BYTES = 4 << 10, // a newcomer's first frames are far larger than the rest
};

void inbox_add(Inbox *inbox, const uint8_t *message, size_t size)
{
    assert(size <= UINT16_MAX);
    bytes_append(inbox, &(uint16_t){(uint16_t)size}, sizeof(uint16_t));
    bytes_append(inbox, size > 0 ? message : (const uint8_t *)"", size);
}

const uint8_t *inbox_next(const Inbox *inbox, uint32_t *at, size_t *size)
{
    if (*at >= inbox->count) {
        return NULL;
    }
    uint16_t stored_size;
    memcpy(&stored_size, inbox->items + *at, sizeof stored_size);
    *size = stored_size;
    *at += sizeof stored_size + stored_size;
    return inbox->items + *at - stored_size;
}

void client_free(GatewayClient *client)
{
    assert(!client->gate);
    ARRAY_FREE(&client->greetings);
    ARRAY_FREE(&client->unread);
    ARRAY_FREE(&client->outbox);
    ARRAY_FREE(&client->hello);
    ARRAY_FREE(&client->inbox);
    free(client);
}

void client_log(const GatewayClient *client, const char *event, const char *verb)
{
    Gateway *gateway = client->gateway;
    if (gateway->log_lines_left < 1) {
        return;
    }
    gateway->log_lines_left--;
    char address[INET6_ADDRSTRLEN];
    Json fields = {0};
    json_text(&fields, "address", address_spell(client->link.address, address));
    json_text(&fields, "transport", client->link.type->name);
    char who[LIMIT_NAME_BYTES + sizeof "Spectator \"\""] = "A client";
    bool is_spectator = client->player == NO_PLAYER;
    if (client->was_admitted) {
        json_text(&fields, "name", client->name);
        json_boolean(&fields, "spectator", is_spectator);
        json_boolean(&fields, "encrypted", client->handshake.is_sealed);
        json_text(&fields, "identity", client->identity);
        snprintf(who, sizeof who, "%s", is_spectator ? "A spectator" : "A player");
    }
    if (client->name[0]) {
        snprintf(who, sizeof who, "%s \"%s\"", is_spectator ? "Spectator" : "Player", client->name);
    }
    const char *reason =
        client->refusal != REFUSAL_NONE ? REFUSAL_SPELLINGS[client->refusal].name : NULL;
    if (reason) {
        json_text(&fields, "reason", reason);
    }
    Log log = *gateway->log;
    log.room = client->room_code[0] && strcmp(client->room_code, MAIN_ROOM) != 0 ? client->room_code
                                                                                 : NULL;
    log_event(&log, LOG_INFO, event, &fields, "%s at %s %s%s%s%s", who, address, verb,
              reason ? ": " : "", reason ? reason : "", refusal_hint(client->refusal));
}

// In an outbox this is followed by the message, with room around it to be sealed where it lies.
typedef struct Envelope {
    uint32_t size;
    Channel channel;
} Envelope;

void client_send(GatewayClient *client, Channel channel, const uint8_t *data, size_t size)
{
    assert(!client->is_gone);
    Bytes *outbox = &client->outbox;
    uint32_t at = outbox->count;
    ARRAY_RESERVE(outbox, at + sizeof(Envelope) + size + SEAL_OVERHEAD_BYTES);
    outbox->count += (uint32_t)(sizeof(Envelope) + size + SEAL_OVERHEAD_BYTES);
    memcpy(outbox->items + at, &(Envelope){(uint32_t)size, channel}, sizeof(Envelope));
    memcpy(outbox->items + at + sizeof(Envelope) + SEAL_HEADER_BYTES, data, size);
    if (!client->link.type->request_flush) {
        gateway_flush(client);
    } else if (at == 0) {
        client->link.type->request_flush(client->link.state);
    }
}

void gateway_flush(GatewayClient *client)
{
    const Link *link = &client->link;
    Bytes *outbox = &client->outbox;
    for (size_t at = 0; at < outbox->count;) {
        Envelope envelope;
        memcpy(&envelope, outbox->items + at, sizeof envelope);
        uint8_t *sealed = outbox->items + at + sizeof envelope, *plain = sealed + SEAL_HEADER_BYTES;
        size_t sealed_size = (size_t)envelope.size + SEAL_OVERHEAD_BYTES;
        if (client->handshake.is_sealed) {
            sealer_seal(&client->handshake.sealer, envelope.channel == CHANNEL_RELIABLE, plain,
                        envelope.size, sealed);
            link->type->send(link->state, envelope.channel, sealed, sealed_size);
        } else {
            link->type->send(link->state, envelope.channel, plain, envelope.size);
        }
        at += sizeof envelope + sealed_size;
    }
    outbox->count = 0;
    if (outbox->capacity > MOST_KEPT_OUTBOX_BYTES) {
        ARRAY_FREE(outbox);
    }
}

// It is not left in the outbox, since a handshake's next message may change how that is sealed.
void client_send_own(GatewayClient *client, const Bytes *message)
{
    if (message->count > 0) {
        client_send(client, CHANNEL_RELIABLE, message->items, message->count);
        gateway_flush(client);
    }
    client->bytes_sent += message->count;
    client->gateway->other_traffic.bytes_sent += message->count;
}

size_t client_queued_bytes(const GatewayClient *client)
{
    return client->outbox.count + client->link.type->queued_bytes(client->link.state);
}

bool client_is_busy(const GatewayClient *client)
{
    const Link *link = &client->link;
    return client_queued_bytes(client) > BUSY_QUEUE_BYTES ||
           (link->type->is_behind && link->type->is_behind(link->state));
}

void gate_count_seats(GatewayRoom *gate)
{
    assert(!gate->is_lent);
    gate->gateway->seats_taken -= gate->seats_taken;
    gate->seats_taken = players_seats_taken(gate->players);
    gate->gateway->seats_taken += gate->seats_taken;
}

void client_note_leave(GatewayClient *client)
{
    client->has_left = true;
    client_leave_room(client, PLAYER_LEAVES);
}

void client_leave_room(GatewayClient *client, PlayerFate fate)
{
    assert(client_is_ending(client));
    GatewayRoom *gate = client->gate;
    client->fate = fate;
    if (!gate || gate->is_lent) {
        return;
    }
    if (client->connection) {
        players_disconnect(gate->players, client->connection, fate);
        client->connection = NULL;
        client->gateway->connected--;
        gate_count_seats(gate);
    }
    gate->clients.items[gate->clients.count - 1]->index_in_room = client->index_in_room;
    ARRAY_SWAP_REMOVE(&gate->clients, client->index_in_room);
    client->gate = NULL;
}

void gateway_refuse(Gateway *gateway, GatewayClient *client, Refusal reason, const char *text)
{
    assert(reason != REFUSAL_NONE);
    if (client_is_ending(client)) {
        return;
    }
    client->refusal = reason;
    gateway->refusals[reason]++;
    char cut_text[LIMIT_TEXT_BYTES + 1];
    text_copy(cut_text, sizeof cut_text, text ? text : REFUSAL_SPELLINGS[reason].text);
    WireGoodbye goodbye = DROVER__V1__GOODBYE__INIT;
    goodbye.reason = (Drover__V1__Refusal)reason;
    goodbye.text = cut_text;
    gateway->packed.count = 0;
    codec_pack(&SERVER_MESSAGE(GOODBYE, .goodbye = &goodbye).base, &gateway->packed);
    client_send_own(client, &gateway->packed);
    bool may_return = reason == REFUSAL_STALLED || reason == REFUSAL_SHUTTING_DOWN;
    PlayerFate fate = may_return ? PLAYER_IS_HELD : PLAYER_LEAVES;
    client_leave_room(client, reason == REFUSAL_REPLACED ? PLAYER_RESUMES : fate);
}
