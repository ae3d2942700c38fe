// The game's TCP port: the page, and the WebSocket that it plays over.

#pragma once

#include <uv.h>

#include "gateway/gateway.h"
#include "gateway/web/http.h"
#include "os/flags.h"

typedef struct WebOptions {
    const char *public_url; // null if the server is reached directly
    FlagTexts allowed_origins;
    bool trust_proxy;
    uint32_t room_files; // how many the rooms may have open
} WebOptions;

// A port of 0 takes a free one; `*port` is set to what it got. It borrows what it is given.
Listener *web_listener_open(uv_loop_t *loop, Address bind, uint16_t *port,
                            const WebOptions *options, Gateway *gateway, const Log *log,
                            Error *error);

// Whether a request's page may open a WebSocket, and whose it would be.
bool web_is_welcome(const WebOptions *options, const HttpRequest *request);
Address web_find_address(const WebOptions *options, const HttpRequest *request);

// False for a build that was made without the page.
bool web_has_page(void);
// Whether the text starts with http:// or https:// and a host.
bool web_is_url(const char *text);
