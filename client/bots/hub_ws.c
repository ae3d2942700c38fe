// Each hub is one libwebsockets context, serviced without waiting. The library writes only when it
// says so, and may deliver a message in pieces, so each socket has a buffer either way.

#include "bots/hub_ws.h"

#include <arpa/inet.h>
#include <libwebsockets.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/memory.h"
#include "secure/sealer.h"

enum {
    MOST_ROUNDS = 8,
    LARGEST_MESSAGE = 4 << 20,
    MOST_UNSENT_BYTES = 16 << 10, // past which unreliable messages are dropped
    ABANDONED_FOR_S = 15,
    LARGEST_SENT = LIMIT_CLIENT_MESSAGE_BYTES + SEAL_OVERHEAD_BYTES,
};

static const char PATH[] = "/ws";
static const double RETRY_S = 0.5;

typedef enum SocketState {
    SOCKET_OPENING,
    SOCKET_OPEN,
    SOCKET_CLOSING,
    SOCKET_ABANDONED,
} SocketState;

typedef struct WsHub WsHub;

// It lives until both its link and the library have let go of it.
typedef struct Socket {
    WsHub *hub;
    Link *link;
    struct lws *wsi;
    SocketState state;
    const char *name; // this and the address are the link's owner's
    const struct sockaddr_in *address;
    double retry_s;
    Bytes incoming;
    Bytes unsent; // messages, each after its size as a uint32_t
} Socket;

struct WsHub {
    Hub hub;
    struct lws_context *context;
    ARRAY(Socket *) sockets;
    double now_s;
    bool has_read, has_written;
};

static void take_piece(Socket *socket, const void *data, size_t size)
{
    Link *link = socket->link;
    bytes_append(&socket->incoming, data, size);
    link->heard_s = socket->hub->now_s;
    if (!lws_is_final_fragment(socket->wsi)) {
        return;
    }
    uint32_t whole = socket->incoming.count;
    socket->incoming.count = 0;
    link->received(link->owner, socket->incoming.items, whole, socket->hub->now_s);
    uint32_t header = whole < 126 ? 2 : whole <= UINT16_MAX ? 4 : 10;
    *(link->was_probe ? &link->incoming.probe_bytes : &link->incoming.game_bytes) += header + whole;
}

// Returns false to close the socket.
static bool write_unsent(Socket *socket)
{
    uint32_t done = 0;
    while (done < socket->unsent.count && (done == 0 || !lws_send_pipe_choked(socket->wsi))) {
        uint32_t size;
        memcpy(&size, socket->unsent.items + done, sizeof size);
        uint8_t padded[LWS_PRE + LARGEST_SENT];
        memcpy(padded + LWS_PRE, socket->unsent.items + done + sizeof size, size);
        if (lws_write(socket->wsi, padded + LWS_PRE, size, LWS_WRITE_BINARY) < 0) {
            return false;
        }
        done += sizeof size + size;
    }
    ARRAY_SHIFT(&socket->unsent, done);
    if (socket->unsent.count > 0) {
        lws_callback_on_writable(socket->wsi);
    } else if (socket->state == SOCKET_CLOSING) {
        lws_close_reason(socket->wsi, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return false;
    }
    return true;
}

// One that never opened is tried again.
static void lose_connection(Socket *socket)
{
    Link *link = socket->link;
    socket->wsi = NULL;
    if (link && socket->state == SOCKET_OPEN) {
        socket->link = NULL;
        link->handle = NULL;
        link->closed(link->owner, 0);
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *data,
                    size_t size)
{
    (void)wsi;
    Socket *socket = user;
    switch (socket ? (int)reason : -1) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        if (!socket->link) {
            return -1;
        }
        socket->state = SOCKET_OPEN;
        socket->link->opened(socket->link->owner, socket->hub->now_s);
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        socket->hub->has_read = true;
        if (socket->link) {
            take_piece(socket, data, size);
        }
        return socket->incoming.count > LARGEST_MESSAGE ? -1 : 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_unsent(socket) ? 0 : -1;
    case LWS_CALLBACK_WSI_DESTROY:
        lose_connection(socket);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols PROTOCOLS[] = {{.name = "drover", .callback = on_event}, {0}};

static void try_to_connect(Socket *socket)
{
    char numeric[INET_ADDRSTRLEN];
    struct lws_client_connect_info wanted = {
        .context = socket->hub->context,
        .address = inet_ntop(AF_INET, &socket->address->sin_addr, numeric, sizeof numeric),
        .port = ntohs(socket->address->sin_port),
        .host = socket->name,
        .path = PATH,
        .local_protocol_name = PROTOCOLS[0].name,
        .userdata = socket,
    };
    socket->retry_s = socket->hub->now_s + RETRY_S;
    socket->wsi = lws_client_connect_via_info(&wanted);
}

static bool open_link(Hub *hub, Link *link, const char *name, const struct sockaddr_in *address)
{
    WsHub *ws = (WsHub *)hub;
    Socket *socket = MEMORY_NEW(Socket);
    *socket = (Socket){.hub = ws, .link = link, .name = name, .address = address};
    ARRAY_PUSH(&ws->sockets, socket);
    link->handle = socket;
    return true;
}

static void send_message(Hub *hub, Link *link, Channel channel, const uint8_t *data, size_t size)
{
    Socket *socket = link->handle;
    if (size <= LARGEST_SENT &&
        (channel == CHANNEL_RELIABLE || socket->unsent.count < MOST_UNSENT_BYTES)) {
        bytes_append(&socket->unsent, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
        bytes_append(&socket->unsent, data, size);
        lws_callback_on_writable(socket->wsi);
        ((WsHub *)hub)->has_written = true;
    }
}

// To close a TCP socket is to say goodbye, so one that vanishes is left open and unread.
static void close_link(Hub *hub, Link *link, bool says_goodbye)
{
    Socket *socket = link->handle;
    link->handle = NULL;
    socket->link = NULL;
    if (socket->wsi && socket->state == SOCKET_OPEN && says_goodbye) {
        socket->state = SOCKET_CLOSING;
        lws_callback_on_writable(socket->wsi);
        ((WsHub *)hub)->has_written = true;
    } else if (socket->wsi && socket->state == SOCKET_OPEN) {
        socket->state = SOCKET_ABANDONED;
        lws_rx_flow_control(socket->wsi, 0);
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, ABANDONED_FOR_S);
    }
}

static void free_socket(Socket *socket)
{
    ARRAY_FREE(&socket->incoming);
    ARRAY_FREE(&socket->unsent);
    free(socket);
}

// One service reads a few kilobytes from each socket. A negative wait is none.
static void receive(Hub *hub, double now_s)
{
    WsHub *ws = (WsHub *)hub;
    ws->now_s = now_s;
    int round = 0;
    do {
        ws->has_read = false;
        lws_service(ws->context, -1);
    } while (ws->has_read && ++round < MOST_ROUNDS);
}

static void flush(Hub *hub)
{
    WsHub *ws = (WsHub *)hub;
    for (uint32_t i = ws->sockets.count; i-- > 0;) {
        Socket *socket = ws->sockets.items[i];
        if (!socket->wsi && !socket->link) {
            free_socket(socket);
            ARRAY_SWAP_REMOVE(&ws->sockets, i);
        } else if (!socket->wsi && ws->now_s >= socket->retry_s) {
            try_to_connect(socket);
        }
    }
    if (ws->has_written) {
        ws->has_written = false;
        lws_service(ws->context, -1);
    }
}

static bool is_closing(const Hub *hub)
{
    const WsHub *ws = (const WsHub *)hub;
    for (uint32_t i = 0; i < ws->sockets.count; i++) {
        if (ws->sockets.items[i]->wsi && ws->sockets.items[i]->state == SOCKET_CLOSING) {
            return true;
        }
    }
    return false;
}

static void destroy(Hub *hub)
{
    WsHub *ws = (WsHub *)hub;
    lws_context_destroy(ws->context);
    for (uint32_t i = 0; i < ws->sockets.count; i++) {
        free_socket(ws->sockets.items[i]);
    }
    ARRAY_FREE(&ws->sockets);
    free(ws);
}

static const HubType WS_HUB = {open_link, send_message, close_link, receive,
                               flush,     is_closing,   destroy};

Hub *hub_create_ws(uint32_t capacity, Error *error)
{
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info settings = {
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = PROTOCOLS,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = capacity + HUB_WS_OWN_FILES,
        .http_proxy_address = "", // or it would take one from the environment
    };
    struct lws_context *context = lws_create_context(&settings);
    if (!context) {
        error_set(error, "cannot start libwebsockets");
        return NULL;
    }
    WsHub *ws = MEMORY_NEW(WsHub);
    *ws = (WsHub){.hub = {.type = &WS_HUB, .socket = -1}, .context = context};
    return &ws->hub;
}
