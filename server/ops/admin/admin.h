// The admin port: health and metrics for anyone who can reach it, and an API and a page for whoever
// has the token. It answers on the loop's thread, and about a room only between its ticks.

#pragma once

#include "gateway/gateway.h"
#include "gateway/web/http.h"
#include "lobby/lobby.h"

typedef struct AdminOptions {
    const char *bind;
    uint32_t port;
    const char *token; // null for a random one
} AdminOptions;

// Set the first three, which are borrowed. It must stay where it is while it is open.
typedef struct Admin {
    Lobby *lobby;
    Gateway *gateway;
    const Log *log;
    const char *token;
    char random_token[33];
    Address bound;
    Http *http;
} Admin;

bool admin_open(Admin *admin, uv_loop_t *loop, const AdminOptions *options, Error *error);
// Not from inside the loop. It need not be open.
void admin_close(Admin *admin);
// Call it whenever rooms have come to rest, for the calls that wait for one.
void admin_resume(Admin *admin);
// What the port answers. The context is an Admin.
HttpReply admin_answer(void *context, const HttpRequest *request);
