// What a client says is read in two steps. The first runs on a worker, and does all that concerns
// that client alone: it counts, opens, and takes inputs, which are nearly all there is. What is
// left waits in the client's `unread` for the second, on the loop's thread.

#include "gateway/reading.h"

#include "base/rate_limit.h"
#include "gateway/greeting.h"
#include "gateway/seating.h"
#include "os/clock.h"

// A client sends about a hundred a second at most. What a hold-up has kept back comes at once.
static const RateLimit PIECES = {4000, NS_PER_MS};

enum {
    USUAL_MESSAGE_BYTES = 512,
};

// Known by its bytes, so that no other message need be unpacked twice.
static const uint8_t LEAVE[] = {DROVER__V1__CLIENT_MESSAGE__BODY_LEAVE << 3, true};

static bool is_heard(const GatewayClient *client)
{
    return client->fault.refusal == REFUSAL_NONE && !client_is_ending(client);
}

void gateway_blame(GatewayClient *client, Refusal reason)
{
    if (is_heard(client)) {
        client->fault = (Fault){.refusal = reason};
    }
}

bool gateway_charge(GatewayClient *client, uint32_t pieces)
{
    uint64_t now_ns = clock_now_ns();
    client->paid_off_ns = rate_limit_charge(PIECES, client->paid_off_ns, now_ns, pieces);
    if (rate_limit_is_exceeded(PIECES, client->paid_off_ns, now_ns)) {
        gateway_blame(client, REFUSAL_FLOODING);
    }
    return client->fault.refusal == REFUSAL_NONE && client->refusal == REFUSAL_NONE;
}

bool reading_open(GatewayClient *client, const uint8_t **message, size_t *size, Arena *arena)
{
    if (client->handshake.is_sealed) {
        // Even one that is too long is opened, since a forgery must not end the connection.
        uint8_t *plain = arena_allocate(arena, *size + 1, 1);
        OpenResult result = sealer_open(&client->handshake.sealer, *message, *size, plain);
        if (result == OPEN_GAP) {
            client->fault =
                (Fault){REFUSAL_STALLED, "a message was removed on its way to the server"};
        }
        if (result != OPEN_OK) {
            return false;
        }
        *message = plain;
        *size -= SEAL_OVERHEAD_BYTES;
    }
    if (*size > LIMIT_CLIENT_MESSAGE_BYTES) {
        client->fault =
            (Fault){REFUSAL_BAD_MESSAGE, "a message from a client is at most 1,200 bytes"};
    }
    return *size <= LIMIT_CLIENT_MESSAGE_BYTES;
}

bool reading_is_leave(const uint8_t *message, size_t size)
{
    return size == sizeof LEAVE && memcmp(message, LEAVE, size) == 0;
}

// It may not overtake what waits already.
static bool take_input(GatewayClient *client, const uint8_t *message, size_t size)
{
    return client->connection && !client->gate->is_lent && client->unread.count == 0 &&
           client->inbox.count == 0 &&
           replication_receive_input(client->gate->players->replication, client->connection,
                                     message, size, &client->fault.refusal);
}

bool gateway_read(GatewayClient *client, const uint8_t *message, size_t size)
{
    if (!is_heard(client)) {
        return false;
    }
    if (!client->gate) {
        inbox_add(&client->greetings, message, size);
        return true;
    }
    _Alignas(max_align_t) uint8_t buffer[USUAL_MESSAGE_BYTES];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    if (reading_open(client, &message, &size, &arena) && !take_input(client, message, size)) {
        inbox_add(&client->unread, message, size);
    }
    arena_free(&arena);
    return client->unread.count > 0 || client->fault.refusal != REFUSAL_NONE;
}

void gateway_attend(Gateway *gateway, GatewayClient *client)
{
    size_t size;
    const uint8_t *message;
    for (uint32_t at = 0;
         !client_is_ending(client) && (message = inbox_next(&client->unread, &at, &size));) {
        if (reading_is_leave(message, size)) {
            client_note_leave(client);
        } else {
            seating_receive(client, message, size);
        }
    }
    ARRAY_FREE(&client->unread);
    if (client->fault.refusal != REFUSAL_NONE) {
        gateway_refuse(gateway, client, client->fault.refusal, client->fault.text);
    }
    greeting_line_up(client);
}

void gateway_receive(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size)
{
    if (gateway_read(client, message, size)) {
        gateway_attend(gateway, client);
        gateway_greet(gateway);
    }
}
