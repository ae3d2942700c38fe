// What both ends of the wire agree on, besides the messages in proto/.

#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_NONCE_BYTES = 32,
    PROTOCOL_PROOF_BYTES = 32,
    PROTOCOL_TICKET_BYTES = 64,    // at most
    PROTOCOL_ROOM_CODE_BYTES = 16, // at most
    PROTOCOL_ROOM_BOTS = 16,       // at most, for a client to ask for
    PROTOCOL_LABELS_AT_ONCE = 56,  // actors that one probe may ask about
    // What ENet's smallest datagram leaves for a message that is to be sealed.
    PROTOCOL_SMALLEST_MTU = 576 - 28 - 19,
};

// The room that every server has.
#define MAIN_ROOM "main"

// A message says what it is, so a receiver need not know its channel. These are ENet's numbers.
typedef enum Channel {
    CHANNEL_RELIABLE, // once each and in order
    CHANNEL_FRAMES,   // may be lost, repeated or reordered
    CHANNEL_PROBES,   // as frames; for load tests, so that their bytes can be told apart
    CHANNEL_COUNT,
} Channel;

// The data is good only during the call.
typedef void SendMessage(void *context, Channel channel, const uint8_t *data, size_t size);

// Why a connection is turned away or ended. These numbers go on the wire: add to the end.
typedef enum Refusal {
    REFUSAL_NONE,
    REFUSAL_WRONG_VERSION,
    REFUSAL_FULL,
    REFUSAL_ADDRESS_FULL,
    REFUSAL_BAD_NAME,
    REFUSAL_UNKNOWN_TEAM,
    REFUSAL_PASSWORD_NEEDED,
    REFUSAL_WRONG_PASSWORD,
    REFUSAL_TOO_MANY_GUESSES,
    REFUSAL_AUDIT_OFF,
    REFUSAL_BANNED,
    REFUSAL_KICKED,
    REFUSAL_REPLACED, // the same player came back on another connection
    REFUSAL_BAD_MESSAGE,
    REFUSAL_FLOODING,
    REFUSAL_NO_GREETING,
    REFUSAL_STALLED,
    REFUSAL_SHUTTING_DOWN,
    REFUSAL_OTHER, // one that this end does not know
    REFUSAL_ENCRYPTION_NEEDED,
    REFUSAL_BAD_HANDSHAKE,
    REFUSAL_BAD_TOKEN,
    REFUSAL_NO_SUCH_ROOM,
    REFUSAL_UNKNOWN_SCENE,
    REFUSAL_ROOMS_FULL,
    REFUSAL_TOO_MANY_ROOMS,
    REFUSAL_ROOM_CLOSED,
    REFUSAL_COUNT,
} Refusal;

typedef struct RefusalSpelling {
    const char *name; // for logs, metrics and reports: "wrong_version"
    const char *text; // for people, where the server has nothing more exact to say
    const char *hint; // for the host alone: the flag behind it, if there is one
} RefusalSpelling;

extern const RefusalSpelling REFUSAL_SPELLINGS[REFUSAL_COUNT];

// To follow the reason in a log or a load test's report, and never where a player reads. It may be
// empty.
const char *refusal_hint(Refusal refusal);

// A tag as a probe tells it: 32-bit FNV-1a.
uint32_t protocol_tag_hash(const char *tag);

// Why an actor left a replica. These numbers go on the wire.
typedef enum Departure {
    DEPARTURE_OUT_OF_VIEW,
    DEPARTURE_DESTROYED,
    DEPARTURE_LIFESPAN,
    DEPARTURE_UNLOADED,
    DEPARTURE_SHUTDOWN,
    DEPARTURE_COUNT,
} Departure;

extern const char *const DEPARTURE_NAMES[DEPARTURE_COUNT];
