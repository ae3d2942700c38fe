// A client's link over a WebSocket: one binary message for each of the protocol's.

#pragma once

#include "gateway/gateway.h"

typedef struct WebSocket WebSocket;
typedef ARRAY(WebSocket *) WebSocketList;
struct lws;

// All of one port's. Zeroed but for `gateway`, it is empty.
typedef struct WebSockets {
    Gateway *gateway;
    WebSocketList list;
    WebSocketList due;            // with something to flush
    ARRAY(WebSocketList) noticed; // by each job of a reading, for the loop's thread
} WebSockets;

// The link need only say where it comes from. It lives until websocket_serve() hears that its
// connection is gone.
WebSocket *websocket_create(WebSockets *sockets, Link link);
// As HttpOptions.serve_socket.
int websocket_serve(void *state, struct lws *wsi, int reason, void *data, size_t size);

// As a Listener's.
void websockets_receive(WebSockets *sockets);
void websockets_flush(WebSockets *sockets);
// Once all have gone.
void websockets_free(WebSockets *sockets);
