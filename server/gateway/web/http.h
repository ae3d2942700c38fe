// One TCP port that speaks HTTP, and perhaps WebSocket, on the host's loop.

#pragma once

#include <uv.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/json.h"
#include "gateway/address.h"

enum {
    HTTP_MOST_BODY_BYTES = 64 << 10
};

typedef struct Http Http;
struct lws;

// A header that is missing is empty.
typedef struct HttpRequest {
    const char *method, *path;
    const char *authorization, *host, *origin, *forwarded_for, *forwarded_proto;
    const char *const *query; // each "NAME=VALUE", decoded, and then null; or null for none
    const char *body;
    Address address;
} HttpRequest;

typedef struct HttpReply {
    int status; // 0 if there is no answer yet; see http_ask_again()
    const char *content_type;
    Json body;      // its bytes need not be JSON; the server frees them
    bool is_public; // a browser may keep it, and so keep the page in its back/forward cache
    bool is_shared; // the page that asked may read it, though it is from another site
} HttpReply;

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

// The name or number in "HOST", "HOST:PORT", "[IPV6]:PORT" or a bare IPv6 address, which a space or
// a path may follow.
typedef struct HostName {
    char text[256];
} HostName;
HostName http_host_name(const char *authority);

// The value of one of the link's parameters, or null.
const char *http_query(const HttpRequest *request, const char *name);

HttpReply http_reply(int status, const char *content_type, const char *text);
// For a GET or a HEAD, one of the files, with index.html for "/".
HttpReply http_reply_with_file(const EmbeddedFile *files, const HttpRequest *request);
