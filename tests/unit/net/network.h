// A server's gateway and replication and any number of sessions, joined by links with no
// sockets and no clock. The same seed gives the same losses.

#pragma once

#include "base/random.h"
#include "gateway/gateway.h"
#include "session/session.h"

// What a link does to messages, each way. The reliable channel is only ever delayed.
typedef struct LinkConditions {
    double latency_s;       // there and back
    double jitter_s;        // added to each message, up to this, so that they overtake one another
    float loss, duplicates; // shares
    bool is_blacked_out;
    float tampering;      // the share that someone on the path follows with a false one
    uint32_t bytes_per_s; // toward the client, with an endless queue before it; 0 for no limit
} LinkConditions;

typedef struct Packet {
    double due_s;
    Bytes bytes;
} Packet;

typedef struct Lane {
    ARRAY(Packet) packets; // by when they are due
    double last_reliable_s, busy_until_s;
} Lane;

typedef struct Network Network;

typedef struct SimLink {
    Network *network;
    GatewayClient *client;  // null once the server has closed its link
    Connection *connection; // null unless it is in
    Session *session;
    LinkConditions conditions;
    Lane up, down;
    Lane heard; // what the client was given in the last tick
    uint32_t mtu_bytes;
    bool is_closing;
    bool is_busy;          // the server's carrier says so
    bool is_frozen;        // the client does nothing
    bool hides_its_losses; // from the server, which therefore never sends anything again
} SimLink;

struct Network {
    Players *players;
    Gateway *gateway;
    Random random;
    double now_s;
    uint64_t ticks;
    ARRAY(SimLink *) links;
    Arena arena;
    uint64_t tampered;
};

// Zeroed, they are the usual ones.
typedef struct NetworkOptions {
    uint32_t max_players;
    bool audit;
    const char *password;
    Tick patience_ticks; // for a handshake, and before a client counts as stalled
    Workers *workers;
    const char *token_secret;
    bool refuses_plain;
} NetworkOptions;

// The options may be null.
Network *network_create(const NetworkOptions *options, const View *first_view, uint64_t seed);
void network_destroy(Network *network);

// A budget of 0 is the usual one, and an MTU of 0 too.
typedef struct JoinOptions {
    SessionOptions session;
    LinkConditions conditions;
    uint32_t mtu_bytes, budget_bytes_per_s;
    const char *password;
    uint8_t identity; // which key it has; 0 for a plain client, whose messages a test can read
    const uint8_t *server_key; // that it expects
    uint32_t address;          // IPv4, in the host's order; 0 for some address that is not loopback
    bool has_tls;
} JoinOptions;

SimLink *network_join(Network *network, JoinOptions options);

// A tick is these three, with a step of the world after the first.
const Input *network_begin_tick(Network *network, uint32_t *input_count);
void network_publish(Network *network, const View *view);
void network_deliver(Network *network);

// Hands the server a message as if from this link, at once.
void sim_link_forge_message(SimLink *link, const ProtobufCMessage *message);

static inline const Replica *sim_link_replica(const SimLink *link)
{
    return session_replica(link->session);
}

static inline const SessionStatus *sim_link_status(const SimLink *link)
{
    return session_status(link->session);
}
