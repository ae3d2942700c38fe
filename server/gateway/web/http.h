// One TCP port that speaks HTTP, and perhaps WebSocket, on the host's loop.

#pragma once

#include <uv.h>

#include "base/error.h"
#include "gateway/web/http_message.h"

enum {
    HTTP_MOST_BODY_BYTES = 64 << 10
};

typedef struct Http Http;
struct lws;

typedef struct HttpOptions {
    Address bind;
    uint16_t port;                             // 0 for a free one
    const char *port_flag;                     // to name if the port is taken
    uint32_t max_connections, max_per_address; // loopback is exempt from the second
    uint32_t other_files; // that the server may have open, besides the usual few

    void *context;
    // A port on loopback takes a Host header that is a number, localhost or this machine's name,
    // and any other only if this does. It may be null.
    bool (*is_known_as)(void *context, const HttpRequest *request);
    HttpReply (*answer)(void *context, const HttpRequest *request);
    // For a port with WebSockets. This returns the new socket's own state, or null to refuse it.
    void *(*upgrade)(void *context, const HttpRequest *request);
    // Gets libwebsockets' calls for that socket, down to LWS_CALLBACK_WSI_DESTROY.
    int (*serve_socket)(void *socket, struct lws *wsi, int reason, void *data, size_t size);
} HttpOptions;

// Before any port opens: lets the process have so many connections and files, if the system will.
void http_reserve_descriptors(uint32_t count);

Http *http_open(uv_loop_t *loop, const HttpOptions *options, Error *error);
// Not from inside the loop, which it runs to let go of its handles. Null is fine.
void http_close(Http *http);
uint16_t http_port(const Http *http);
// Puts the requests that have had no answer yet once more. After 10 s they get 503.
void http_ask_again(Http *http);
