// The viewer's hold on a server: one client after another, for as long as trying again may help.

#pragma once

#include "client_net/client.h"
#include "os/log.h"

typedef struct Connection {
    const Log *log;
    ClientOptions options;
    Client *client;  // null between attempts
    uint32_t joins;  // how many times it has got in
    bool joined;     // it is in now
    bool has_failed; // since it was last in; `ending` then says how
    ClientEnding ending;
    double retry_s; // when the next attempt starts; infinite if only the player can start one
    uint8_t ticket[PROTOCOL_TICKET_BYTES];
} Connection;

// The first attempt starts at the first update. The options' texts must outlast the connection.
Connection connection_make(const ClientOptions *options, const Log *log);
void connection_close(Connection *connection);

void connection_update(Connection *connection, double now_s);
void connection_retry_now(Connection *connection);
// Sleeps for at most so long, and less if there is something to receive or send.
void connection_wait(const Connection *connection, double now_s, double longest_s);

// Null unless it is in.
Session *connection_session(const Connection *connection);
