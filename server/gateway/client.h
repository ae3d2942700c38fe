// What the files of the gateway share: its state, and how one client is spoken to and let go.

#pragma once

#include "gateway/fair_queue.h"
#include "gateway/handshake.h"
#include "gateway/rooms.h"

// Messages that wait, each after its size as a uint16_t.
typedef Bytes Inbox;
typedef ARRAY(GatewayClient *) GatewayClients;

// Why a client must go, as a worker has found.
typedef struct Fault {
    Refusal refusal;
    const char *text; // static; null for the usual one
} Fault;

#define PLAYER_IS_BANNED "this player is banned"

// What every message needs comes first, for the listeners to prefetch.
struct GatewayClient {
    Gateway *gateway;
    GatewayRoom *gate;      // while it is in a room, or waits to get in
    Connection *connection; // while it is in
    // By the wall clock, since clients send no less when ticks run slow.
    uint64_t paid_off_ns;
    Refusal refusal;
    uint32_t busy_ticks;
    bool has_left;
    bool is_gone; // its link is, and its room has yet to hear of that
    Fault fault;
    Inbox unread; // opened by a worker, for the loop's thread
    Inbox inbox;  // for its room, while that is lent
    Bytes outbox; // not yet sealed
    Link link;
    Handshake handshake;

    uint64_t id;
    uint32_t index, index_in_room;
    Tick accepted, answered;
    Inbox greetings;                     // as they came, until its turn at the handshake
    bool is_in_line;                     // for that
    uint64_t bytes_sent, bytes_received; // outside its connection
    bool was_admitted;
    PlayerId player;
    char name[LIMIT_NAME_BYTES + 1];
    char identity[LIMIT_IDENTITY_BYTES + 1];
    char room_code[PROTOCOL_ROOM_CODE_BYTES + 1];
    bool has_fixed_team; // by its token
    bool has_holder;     // to whom its ticket is tied
    uint8_t holder[TICKET_DIGEST_BYTES];

    // For while its room is lent. The job reads `was_busy`, and nothing else of a client.
    Bytes hello;     // packed, if it waits to get in
    PlayerFate fate; // if it is ending
    bool was_busy;
    ConnectionStatus status;
    char team[LIMIT_NAME_BYTES + 1];
    bool has_team;
};

struct GatewayRoom {
    Gateway *gateway;
    Players *players;
    Room *room; // may be null
    uint32_t index;
    bool is_lent, has_mail; // the second from when it is lent until all has been delivered
    GatewayClients clients;
    uint32_t seats_taken;
    ReplicationStatus status; // as it was lent
    Bytes digests;            // of its tickets, likewise
    PlayerId leader;
    Bytes info; // the last RoomInfo that its clients were sent
};

struct Gateway {
    GatewayRules rules;
    RoomDirectory directory;
    ARRAY(GatewayRoom *) rooms;
    GatewayRoom *own_room; // that it was created with, or null
    uint32_t seats_taken;
    uint32_t connected, last_connected; // the second as of the last tick
    Access access;
    KeyPair key;
    FairQueue handshakes;
    uint32_t work; // on handshakes, since the last tick
    Tick now;
    GatewayClients clients;
    GatewayClients turns; // a copy of a room's, for a walk during which some may leave
    uint64_t last_id;
    IntMap count_by_address;
    bool has_warned_of_sharing;
    Traffic other_traffic; // outside connections, and of rooms that have gone
    uint64_t refusals[REFUSAL_COUNT];
    const Log *log;
    float log_lines_left;
    Workers *workers;
    Arena arena; // for one message
    Bytes packed;
};

void inbox_add(Inbox *inbox, const uint8_t *message, size_t size);
// Moves `*at` past the message that it gives. Null at the end.
const uint8_t *inbox_next(const Inbox *inbox, uint32_t *at, size_t *size);

void client_free(GatewayClient *client);
void client_log(const GatewayClient *client, const char *event, const char *verb);

// It waits for its link's next flush.
void client_send(GatewayClient *client, Channel channel, const uint8_t *data, size_t size);
// For a message that is not its connection's. An empty one is not sent.
void client_send_own(GatewayClient *client, const Bytes *message);
size_t client_queued_bytes(const GatewayClient *client);
bool client_is_busy(const GatewayClient *client);

static inline const uint8_t *client_holder(const GatewayClient *client)
{
    return client->has_holder ? client->holder : NULL;
}

// Then it is given no more attention, and its link is closed at the next sweep.
static inline bool client_is_ending(const GatewayClient *client)
{
    return client->refusal != REFUSAL_NONE || client->has_left || client->is_gone;
}

// It has said `leave`.
void client_note_leave(GatewayClient *client);
// Call it as the client begins to end. If its room is lent, that is for when it is back.
void client_leave_room(GatewayClient *client, PlayerFate fate);
// Brings the gateway's count up to date with a room that is not lent.
void gate_count_seats(GatewayRoom *gate);
