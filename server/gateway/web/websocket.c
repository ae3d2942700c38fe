// TCP loses nothing, so for a slow browser frames would queue up and grow stale. Instead its link
// says that it is behind, replication makes no frames for it, and the next one has the latest
// state.

#include "gateway/web/websocket.h"

#include <libwebsockets.h>

#include "base/memory.h"
#include "secure/sealer.h"

enum {
    LARGEST_FRAME_BYTES = 8 << 10, // with no datagram to fit, fewer and larger ones cost less
    BEHIND_AFTER_TICKS = 2,
    CLOSING_SECONDS = 2,
    MOST_UNHEARD_PIECES = 1000,
    FIRST_PRIVATE_CLOSE_CODE = 4000,
};

struct WebSocket {
    WebSockets *all;
    uint32_t index;
    Address address;
    bool has_tls;
    struct lws *wsi;
    GatewayClient *client; // null while it is opening or closing
    bool is_closing, has_sent_close, said_goodbye;
    Refusal ending;

    Bytes incoming;
    uint32_t unheard_pieces;
    // Each message is its size, LWS_PRE spare bytes for its header, and then itself.
    Bytes outgoing;
    uint32_t written_bytes;
    uint32_t ticks_behind;
};

static bool is_behind(void *state)
{
    return ((WebSocket *)state)->ticks_behind >= BEHIND_AFTER_TICKS;
}

static void send_message(void *state, Channel channel, const void *bytes, size_t size)
{
    WebSocket *socket = state;
    if (channel != CHANNEL_RELIABLE && is_behind(socket)) {
        return;
    }
    if (socket->outgoing.count == 0) {
        lws_callback_on_writable(socket->wsi);
    }
    bytes_append(&socket->outgoing, &size, sizeof size);
    ARRAY_RESIZE(&socket->outgoing, socket->outgoing.count + LWS_PRE);
    bytes_append(&socket->outgoing, bytes, size);
}

static size_t queued_bytes(void *state)
{
    return ((WebSocket *)state)->outgoing.count;
}

static void close_socket(void *state, Refusal reason)
{
    WebSocket *socket = state;
    socket->client = NULL;
    socket->is_closing = true;
    socket->ending = reason;
    lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, CLOSING_SECONDS);
    lws_callback_on_writable(socket->wsi);
}

static const LinkType WEBSOCKET_LINK = {"ws", send_message, queued_bytes, close_socket, is_behind};

WebSocket *websocket_create(WebSockets *sockets, Address address, bool has_tls)
{
    WebSocket *socket = MEMORY_NEW(WebSocket);
    *socket = (WebSocket){
        .all = sockets, .index = sockets->list.count, .address = address, .has_tls = has_tls};
    ARRAY_PUSH(&sockets->list, socket);
    return socket;
}

static void lose_client(WebSocket *socket)
{
    if (socket->client) {
        gateway_disconnect(socket->all->gateway, socket->client, socket->said_goodbye);
        socket->client = NULL;
    }
}

static void destroy(WebSocket *socket)
{
    lose_client(socket);
    WebSockets *all = socket->all;
    all->list.items[all->list.count - 1]->index = socket->index;
    ARRAY_SWAP_REMOVE(&all->list, socket->index);
    ARRAY_FREE(&socket->incoming);
    ARRAY_FREE(&socket->outgoing);
    free(socket);
}

// A message may come in pieces. One that is too long is passed on as soon as that is plain, to be
// refused by name.
static void receive_piece(WebSocket *socket, const void *data, size_t size)
{
    if (!socket->client || !gateway_charge(socket->all->gateway, socket->client, 1)) {
        // Reading on lets its answer to the goodbye through, but is not worth a flood.
        if (++socket->unheard_pieces == MOST_UNHEARD_PIECES) {
            lws_rx_flow_control(socket->wsi, 0);
        }
        return;
    }
    bytes_append(&socket->incoming, data ? data : "", size);
    if (lws_is_final_fragment(socket->wsi) ||
        socket->incoming.count > LIMIT_CLIENT_MESSAGE_BYTES + SEAL_OVERHEAD_BYTES) {
        gateway_receive(socket->all->gateway, socket->client, socket->incoming.items,
                        socket->incoming.count);
        socket->incoming.count = 0;
    }
}

// Asked to close from here, libwebsockets hangs up with no closing frame, and the reset that
// follows can wipe out the goodbye. So the frame is written by hand, and the other end gets time to
// answer.
static int write_close(WebSocket *socket)
{
    uint32_t code = FIRST_PRIVATE_CLOSE_CODE + socket->ending;
    uint8_t frame[LWS_PRE + 4] = {[LWS_PRE] = 0x88, 2, (uint8_t)(code >> 8), (uint8_t)code};
    socket->is_closing = false;
    socket->has_sent_close = true;
    return lws_write(socket->wsi, frame + LWS_PRE, sizeof frame - LWS_PRE, LWS_WRITE_RAW) < 0 ? -1
                                                                                              : 0;
}

// Returns -1 to end the connection.
static int write_waiting(WebSocket *socket)
{
    while (socket->written_bytes < socket->outgoing.count && !lws_partial_buffered(socket->wsi)) {
        size_t size;
        uint8_t *record = socket->outgoing.items + socket->written_bytes;
        memcpy(&size, record, sizeof size);
        if (lws_write(socket->wsi, record + sizeof size + LWS_PRE, size, LWS_WRITE_BINARY) < 0) {
            return -1;
        }
        socket->written_bytes += (uint32_t)(sizeof size + LWS_PRE + size);
    }
    if (lws_partial_buffered(socket->wsi)) {
        lws_callback_on_writable(socket->wsi);
        return 0;
    }
    socket->outgoing.count = socket->written_bytes = socket->ticks_behind = 0;
    return socket->is_closing ? write_close(socket) : 0;
}

// A browser closes with 1001, "going away", when a page is reloaded or put aside, and the other
// codes of RFC 6455 report faults. A program that means to leave gives 1000, no code, or one of its
// own.
static bool is_goodbye(const uint8_t *closing, size_t size)
{
    int code = size >= 2 ? closing[0] << 8 | closing[1] : LWS_CLOSE_STATUS_NORMAL;
    return code == LWS_CLOSE_STATUS_NORMAL || code >= FIRST_PRIVATE_CLOSE_CODE;
}

int websocket_serve(void *state, struct lws *wsi, int reason, void *data, size_t size)
{
    WebSocket *socket = state;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        socket->wsi = wsi;
        socket->client =
            gateway_accept(socket->all->gateway, &(Link){&WEBSOCKET_LINK, socket, socket->address,
                                                         LARGEST_FRAME_BYTES, 0, socket->has_tls});
        return 0;
    case LWS_CALLBACK_RECEIVE:
        receive_piece(socket, data, size);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return write_waiting(socket);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        socket->said_goodbye = is_goodbye(data, size);
        lose_client(socket);
        // libwebsockets would echo even an answer, and after a second closing frame a browser
        // withholds the first one's code.
        return socket->has_sent_close ? -1 : 0;
    case LWS_CALLBACK_CLOSED:
        lose_client(socket);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        destroy(socket);
        return 0;
    default:
        return 0;
    }
}

void websockets_note_laggards(WebSockets *sockets)
{
    for (uint32_t i = 0; i < sockets->list.count; i++) {
        sockets->list.items[i]->ticks_behind += sockets->list.items[i]->outgoing.count > 0;
    }
}
