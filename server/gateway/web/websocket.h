// A client's link over a WebSocket: one binary message for each of the protocol's.

#pragma once

#include "gateway/gateway.h"

typedef struct WebSocket WebSocket;
struct lws;

// All of one port's. Zeroed but for `gateway`, it is empty.
typedef struct WebSockets {
    Gateway *gateway;
    ARRAY(WebSocket *) list;
} WebSockets;

// It lives until websocket_serve() hears that its connection is gone.
WebSocket *websocket_create(WebSockets *sockets, Address address, bool has_tls);
// As HttpOptions.serve_socket.
int websocket_serve(void *state, struct lws *wsi, int reason, void *data, size_t size);

// Before each step: notes which have not yet taken what the last ticks sent.
void websockets_note_laggards(WebSockets *sockets);
