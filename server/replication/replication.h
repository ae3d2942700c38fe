// The server's end of the protocol: views go in and messages come out; messages go in and the
// world's inputs come out. It touches no socket, clock or file. Each tick, a host does this:
//
//     replication_receive(...)       for each message that has come
//     replication_take_inputs(...)   and steps the world with them
//     replication_publish(view)      works out what to tell each connection
//     replication_flush()            hands that to the carriers
//
// The next step's inputs may be taken before this step's view is published, so that the two
// overlap. Use it from one thread at a time. Time is counted in calls of replication_publish().

#pragma once

#include "common/protocol.h"
#include "common/workers.h"
#include "world/world.h"

typedef struct Replication Replication;
typedef struct Connection Connection;

// What a client says first, already checked. All of it is good only during the call.
typedef struct Greeting {
    const char *name, *team; // empty if not given
    bool spectator, audit;
    const uint8_t *proof; // null, or PROTOCOL_PROOF_BYTES in answer to `nonce`
    const uint8_t *nonce; // null, or what this connection was challenged with
    const uint8_t *ticket;
    size_t ticket_size; // 0 for none
} Greeting;

// The answer to a greeting. It comes filled in: a new player id, and REFUSAL_FULL,
// REFUSAL_UNKNOWN_TEAM or REFUSAL_AUDIT_OFF if one applies. The host may change any of it.
typedef struct Admission {
    Refusal refusal;
    // Send the nonce, and wait for a second greeting with a proof. Once for a connection.
    bool challenge;
    uint8_t nonce[PROTOCOL_NONCE_BYTES];
    PlayerId player; // NO_PLAYER for a spectator
    // The player is still in the world, so does not join. A connection that has them is replaced.
    bool resumed;
    uint8_t ticket[PROTOCOL_TICKET_BYTES]; // for the client to present when it comes back
    size_t ticket_size;
} Admission;

typedef struct ReplicationOptions {
    uint32_t max_players;  // connections let in, spectators included
    PlayerId first_player; // new players are numbered from here, passing over those in the view
    bool audit;            // let in clients that ask for the truth
    Tick greeting_ticks;   // how long a connection has to get in
    Tick stall_ticks;      // how long a client may be silent, or leave a frame unacknowledged
    Workers *workers;      // borrowed during replication_publish(); null for one thread
    // These may be null. They get the connection's carrier's context.
    void (*admit)(void *context, const Greeting *greeting, Admission *admission);
    void (*probe)(void *context, const uint8_t *data, size_t size);
} ReplicationOptions;

// What takes a connection's messages to its client. None of these may call back into replication.
typedef struct Carrier {
    void *context;
    SendMessage *send;
    // Replication has said goodbye and will send no more. Let that message leave, end the link, and
    // then call replication_disconnect().
    void (*close)(void *context, Refusal reason);
    // May be null. While it is true no frames are made, and what they would hold waits.
    bool (*is_busy)(void *context);
} Carrier;

typedef struct ConnectionOptions {
    Carrier carrier;
    uint32_t mtu_bytes;          // the largest unreliable message; PROTOCOL_SMALLEST_MTU or more
    uint32_t budget_bytes_per_s; // 0 for no limit
    // Nobody is at the other end: it is a spectator from the start, takes no seat, sees every actor
    // that is not hidden or private, and whatever it is sent counts as received. Its messages can
    // be fed to a session from the first one on; for a keyframe, open another such connection.
    bool is_recording;
} ConnectionOptions;

// Since the connection, or the server, began. Bytes are those of messages, with no carrier's
// headers.
typedef struct Traffic {
    uint64_t bytes_sent, bytes_received;
    uint64_t frames_sent, frames_lost;
    uint64_t calls_refused; // on an actor that the client does not own, or unreliable and too fast
} Traffic;

typedef struct ConnectionStatus {
    bool admitted, spectator, audit;
    PlayerId player;
    const char *name;   // the connection's own
    bool has_viewpoint; // as of the last view
    Vec2 viewpoint;
    uint32_t visible_actors;
    float round_trip_s;          // from a frame to its acknowledgement, so up to two ticks over
    uint32_t budget_bytes_per_s; // after backing off
    Traffic traffic;
} ConnectionStatus;

typedef struct ReplicationStatus {
    uint32_t players, spectators;
    uint64_t visible_actors; // summed over connections
    Traffic traffic;
    uint64_t refusals[REFUSAL_COUNT];
} ReplicationStatus;

ReplicationOptions replication_default_options(void);
ConnectionOptions replication_default_connection(Carrier carrier);

Replication *replication_create(const ReplicationOptions *options);
// Frees the connections that are left too, without a word to their carriers.
void replication_destroy(Replication *replication);

// The connection is good until it is given to replication_disconnect().
Connection *replication_connect(Replication *replication, const ConnectionOptions *options);
// One whole message, from any channel. It may be answered at once.
void replication_receive(Replication *replication, Connection *connection, const uint8_t *data,
                         size_t size);

enum {
    CONNECTION_DEPTHS = 2
};
// Asks for what replication_receive() reads; see common/memory.h.
void replication_prefetch(const Connection *connection, int depth);

// Says goodbye and closes the carrier. A null text stands for the reason's usual one.
void replication_refuse(Replication *replication, Connection *connection, Refusal reason,
                        const char *text);
// Frees the connection. Its player leaves the world, unless kept: then their herder stops, and it
// is for the host to resume them or to give the world their INPUT_LEAVE. Returns whether a player
// is kept, which one who had yet to enter the world is not.
bool replication_disconnect(Replication *replication, Connection *connection, bool keep_player);

// Joins, leaves, steering and calls for the next step. They are good until this is called again.
const Input *replication_take_inputs(Replication *replication, uint32_t *count);

// Give it every view, in order, and the first before any connection. While the world is paused,
// give it the same one each tick. It reads the view only during the call, and sends nothing.
void replication_publish(Replication *replication, const View *view);
// Sends what the last replication_publish() made, and closes connections that are overdue.
void replication_flush(Replication *replication);

// Sends a load test's message at once on CHANNEL_PROBES, outside the budget and the traffic
// figures. With its wrapping of up to 8 bytes it should fit the MTU.
void replication_send_probe(Connection *connection, const uint8_t *data, size_t size);

ConnectionStatus replication_connection_status(const Connection *connection);
ReplicationStatus replication_status(const Replication *replication);
