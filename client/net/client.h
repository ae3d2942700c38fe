// An encrypted session on a link: it connects, keeps trying a silent address, notices when the
// server goes away, and says in plain words why it ended. Times are from clock_now_seconds().
//
//     Client *client = client_create(&options, now_s, &error);
//     each frame:  client_update(client, now_s);
//                  if (client_state(client) == CLIENT_JOINED) { use client_session(client) }

#pragma once

#include "client_net/address.h"
#include "client_net/credentials.h"
#include "net/hub.h"
#include "session/session.h"

// How long a server may say nothing, at first or later.
#define CLIENT_PATIENCE_S 10.0

typedef struct Client Client;

typedef enum ClientState {
    CLIENT_CONNECTING,
    CLIENT_JOINED,
    CLIENT_ENDED, // until client_reconnect()
} ClientState;

typedef struct ClientOptions {
    // Null for a socket of its own. Whoever shares a hub also makes it receive and flush.
    Hub *hub;
    void *context;                                 // for the next, which may be null
    void (*received)(void *context, double now_s); // after each message has been taken in

    double patience_s;    // 0 for CLIENT_PATIENCE_S
    Address address;      // parsed and resolved
    const char *password; // may be null
    // Its texts and ticket are copied. The client supplies `context`, `send`, `keys`,
    // `password` and `token`, and with no `room` that of the credentials.
    SessionOptions session;
    Credentials credentials;
    bool has_identity; // otherwise the client makes one, which lasts as long as it does
    KeyPair identity;
    bool is_plain; // it does not encrypt; only for a hub that is safe by other means
} ClientOptions;

typedef struct ClientEnding {
    Refusal refusal;    // REFUSAL_NONE unless the server gave a reason
    const char *reason; // the refusal's name, or "no_answer", "silent", "closed" or "wrong_server"
    bool was_in;        // it had joined
    Error error;        // for people, safe to print: "127.0.0.1:7777 refused: ..."
} ClientEnding;

// Call it before making or reading a key. client_create() calls it too.
bool client_prepare(Error *error);
Client *client_create(const ClientOptions *options, double now_s, Error *error);
// Says goodbye; with a socket of its own it waits up to half a second for that. Null is fine.
void client_destroy(Client *client);
// The same without a word, as when a cable is pulled.
void client_abandon(Client *client);
// Gives back what it has of ENet's and the system's, but none of its memory, and touches no
// session. It is for one that was stopped halfway through a call, and that cannot be used again.
void client_close_socket(Client *client);
// Gives goodbyes a moment to get through, then destroys the hubs.
void hubs_finish(Hub *const *hubs, uint32_t count);

// Drops the connection, if there still is one, and starts over with a new session, which presents
// the last one's ticket in the last one's room.
void client_reconnect(Client *client, double now_s);

// Takes in what has come and sends what is due: one input a tick. Call it at least once a tick.
void client_update(Client *client, double now_s);

// Asks for the memory that client_update() reads, and the start of the options' context.
void clients_prefetch(void *const *clients, uint32_t count);

// Sleeps until client_update() has something to do, or for `longest_s`. Not for a shared hub.
void client_wait(const Client *client, double now_s, double longest_s);
// Ends the client if the server has said nothing for so long.
void client_check_silence(Client *client, double now_s, double patience_s);

// As session_look_at(), but it may come before there is a session.
void client_look_at(Client *client, Vec2 viewpoint);

const KeyPair *client_identity(const Client *client);
ClientState client_state(const Client *client);
// Null until the server has answered, and not to be kept until it has joined. From then on it
// outlasts the connection, with the last that it saw.
Session *client_session(const Client *client);
// Null unless it has ended.
const ClientEnding *client_ending(const Client *client);
LinkBytes client_incoming(const Client *client);
