// Every client of the server, by any listener. A join goes one way:
//
//     listener -> handshake.h -> access.h (the server's say) -> rooms.h (which world) ->
//     players.h (that world's say) -> replication
//
// Each message of a client, in either direction, passes through here, and is sealed or opened. So
// do the rules that depend on where it comes from and how its link is doing.

#pragma once

#include "gateway/access.h"
#include "gateway/listener.h"
#include "room/players.h"
#include "secure/noise.h"

typedef struct Log Log;
typedef struct Gateway Gateway;
typedef struct GatewayClient GatewayClient;

typedef struct GatewayRules {
    uint32_t max_players;     // in all rooms, spectators included
    uint32_t max_per_address; // loopback is exempt
    const char *password;     // borrowed; null for none
    Tick handshake_ticks;     // how long a client has to get in; 0 for ten seconds
    const char *token_secret; // borrowed; null if no join token is needed
    bool allow_plain;         // from any address
} GatewayRules;

// Traffic includes that of handshakes and goodbyes.
typedef struct GatewayStatus {
    ReplicationStatus replication;
    uint64_t refusals[REFUSAL_COUNT];
} GatewayStatus;

typedef struct ClientStatus {
    uint64_t id; // never used again
    const Link *link;
    const char *name;
    bool encrypted;
    // The token's `sub`, or else the client's key. Empty if it has neither, or is not in yet.
    const char *identity;
    const char *room;       // its code
    Connection *connection; // null unless the client is in, and then the rest is empty
    const char *team;       // null while it has none
    ConnectionStatus status;
} ClientStatus;

// The log is borrowed, and so are the players of its one room; with null, rooms.h adds the rooms.
// libsodium must have been initialised.
Gateway *gateway_create(const GatewayRules *rules, Players *players, const Log *log);
// Call gateway_close_all() first.
void gateway_destroy(Gateway *gateway);

// It has a random key until it is given one.
void gateway_set_key(Gateway *gateway, const KeyPair *key);
const uint8_t *gateway_public_key(const Gateway *gateway);

// They are borrowed, and its listeners use them too. It has none at first.
void gateway_set_workers(Gateway *gateway, Workers *workers);
Workers *gateway_workers(const Gateway *gateway);

const GatewayRules *gateway_rules(const Gateway *gateway);
GatewayStatus gateway_status(const Gateway *gateway);
Access *gateway_access(Gateway *gateway);

// For an operator. What these give is good until the next tick. The first is null past the last.
GatewayClient *gateway_client(const Gateway *gateway, uint32_t index);
ClientStatus gateway_describe(GatewayClient *client);
// False if there is no such client.
bool gateway_kick(Gateway *gateway, uint64_t id);
// A ban also ends the connections from that address.
void gateway_set_banned(Gateway *gateway, Address address, bool banned);
// The same for an identity, which is not empty.
void gateway_set_identity_banned(Gateway *gateway, const char *identity, bool banned);

// For listeners. A client is good until it is disconnected, or its link is closed.
GatewayClient *gateway_accept(Gateway *gateway, const Link *link);
// Says goodbye. A null text stands for the reason's usual one.
void gateway_refuse(Gateway *gateway, GatewayClient *client, Refusal reason, const char *text);
// Deals with what a worker has left: see below.
void gateway_attend(Gateway *gateway, GatewayClient *client);
// Answers the handshakes that wait, as far as this tick has time. Call it after the listeners.
void gateway_greet(Gateway *gateway);
// gateway_read() and those two, for a message that comes on the loop's thread.
void gateway_receive(Gateway *gateway, GatewayClient *client, const uint8_t *message, size_t size);
// A player who did not say goodbye may come back with their ticket. In the channel, only a sealed
// `leave` counts as one.
void gateway_disconnect(Gateway *gateway, GatewayClient *client, bool said_goodbye);

// These four touch only the client and its connection. While the loop's thread waits for them, the
// workers may call them for different clients at once.
//
// Counts pieces of work that the client has caused, such as messages. False if it is being ended,
// for too many of them or for any other reason: give it no more time, and attend to it.
bool gateway_charge(GatewayClient *client, uint32_t pieces);
// It will be refused when it is attended to.
void gateway_blame(GatewayClient *client, Refusal reason);
// Takes one whole message. True if the client must then be attended to.
bool gateway_read(GatewayClient *client, const uint8_t *message, size_t size);
// Seals the messages that wait for the client, and hands them to its link.
void gateway_flush(GatewayClient *client);

// Once a tick, after players_flush(): goes on with the handshakes that had to wait, ends the
// clients that are overdue, and closes their links.
void gateway_tick(Gateway *gateway);
// Tells everyone that the server is stopping, and closes their links.
void gateway_close_all(Gateway *gateway);
