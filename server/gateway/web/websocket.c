// libwebsockets makes the upgrade, and closes the socket in the end. In between it is told not to
// read, and has nothing to write, since it could do either only on the loop's thread, and with four
// system calls for each frame. Instead the workers make one call for each socket before a step, and
// one after.
//
// TCP loses nothing, so for a slow browser frames would queue up and grow stale. Instead its link
// says that it is behind, replication makes no frames for it, and the next one has the latest
// state.

#include "gateway/web/websocket.h"

#include <errno.h>
#include <libwebsockets.h>

#include "base/memory.h"
#include "gateway/web/ws_frames.h"
#include "os/clock.h"
#include "secure/sealer.h"

#define CLOSING_NS (2 * NS_PER_SECOND)

enum {
    LARGEST_FRAME_BYTES = 8 << 10, // with no datagram to fit, fewer and larger ones cost less
    READ_BYTES = 16 << 10,         // in a tick, which bounds what a flood can take
    BEHIND_AFTER_TICKS = 2,
    MOST_UNHEARD_PIECES = 1000,
    FIRST_PRIVATE_CLOSE_CODE = 4000,
    SOCKETS_PER_JOB = 32,
};

struct WebSocket {
    GatewayClient *client; // null while it is opening or closing
    int descriptor;        // -1 unless it is open
    bool is_due;
    bool needs_attention; // its client does
    bool is_over;         // the other end has closed it, or broken the rules
    bool said_goodbye;
    uint32_t ticks_behind;
    uint32_t unheard_pieces;
    uint64_t hang_up_ns; // 0 until it has sent its closing frame
    Bytes incoming;      // the start of a message
    Bytes outgoing;      // frames that the system has yet to take
    WsReader reader;

    WebSockets *all;
    uint32_t index;
    Link link;
    struct lws *wsi;
};

static bool is_behind(void *state)
{
    return ((WebSocket *)state)->ticks_behind >= BEHIND_AFTER_TICKS;
}

static void request_flush(void *state)
{
    WebSocket *socket = state;
    if (!socket->is_due) {
        socket->is_due = true;
        ARRAY_PUSH(&socket->all->due, socket);
    }
}

static void send_message(void *state, Channel channel, const void *bytes, size_t size)
{
    WebSocket *socket = state;
    if (!socket->is_over && (channel == CHANNEL_RELIABLE || !is_behind(socket))) {
        ws_write(&socket->outgoing, WS_BINARY, bytes, size);
        request_flush(socket);
    }
}

static size_t queued_bytes(void *state)
{
    return ((WebSocket *)state)->outgoing.count;
}

// Hanging up at once would send a reset, which can wipe out the goodbye. So the other end gets time
// to answer.
static void close_socket(void *state, Refusal reason)
{
    WebSocket *socket = state;
    uint32_t code = FIRST_PRIVATE_CLOSE_CODE + reason;
    ws_write(&socket->outgoing, WS_CLOSE, (uint8_t[]){(uint8_t)(code >> 8), (uint8_t)code}, 2);
    socket->client = NULL;
    socket->hang_up_ns = clock_now_ns() + CLOSING_NS;
    request_flush(socket);
}

static const LinkType WEBSOCKET_LINK = {"ws",         send_message, queued_bytes,
                                        close_socket, is_behind,    request_flush};

WebSocket *websocket_create(WebSockets *sockets, Link link)
{
    WebSocket *socket = MEMORY_NEW(WebSocket);
    *socket =
        (WebSocket){.descriptor = -1, .all = sockets, .index = sockets->list.count, .link = link};
    ARRAY_PUSH(&sockets->list, socket);
    return socket;
}

static void lose_client(WebSocket *socket)
{
    socket->descriptor = -1;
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
    for (uint32_t i = all->due.count; socket->is_due && i-- > 0;) {
        if (all->due.items[i] == socket) {
            ARRAY_SWAP_REMOVE(&all->due, i);
        }
    }
    ARRAY_FREE(&socket->incoming);
    ARRAY_FREE(&socket->outgoing);
    free(socket);
}

int websocket_serve(void *state, struct lws *wsi, int reason, void *data, size_t size)
{
    (void)data, (void)size;
    WebSocket *socket = state;
    if (reason == LWS_CALLBACK_ESTABLISHED) {
        lws_rx_flow_control(wsi, LWS_RXFLOW_REASON_APPLIES_DISABLE | LWS_RXFLOW_REASON_USER_BOOL |
                                     LWS_RXFLOW_REASON_FLAG_PROCESS_NOW);
        socket->wsi = wsi;
        socket->descriptor = lws_get_socket_fd(wsi);
        socket->link.type = &WEBSOCKET_LINK;
        socket->link.state = socket;
        socket->link.largest_unreliable_bytes = LARGEST_FRAME_BYTES;
        socket->client = gateway_accept(socket->all->gateway, &socket->link);
    } else if (reason == LWS_CALLBACK_CLOSED) {
        lose_client(socket);
    } else if (reason == LWS_CALLBACK_WSI_DESTROY) {
        destroy(socket);
    }
    return 0;
}

// A socket that has failed is found out by the next reading.
static void write_outgoing(WebSocket *socket)
{
    Bytes *outgoing = &socket->outgoing;
    if (outgoing->count > 0 && socket->descriptor >= 0) {
        ssize_t sent =
            send(socket->descriptor, outgoing->items, outgoing->count, MSG_NOSIGNAL | MSG_DONTWAIT);
        ARRAY_SHIFT(outgoing, sent > 0 ? (uint32_t)sent : 0);
    }
    socket->ticks_behind = outgoing->count > 0 ? socket->ticks_behind : 0;
}

// One that is too long is passed on as soon as that is plain, to be refused by name.
static void take_part_of_message(WebSocket *socket, WsPiece piece)
{
    Bytes *incoming = &socket->incoming;
    if (incoming->count > 0 || !piece.ends_message) {
        bytes_append(incoming, piece.data, piece.size);
        piece.data = incoming->items;
        piece.size = incoming->count;
    }
    if (piece.ends_message || piece.size > LIMIT_CLIENT_MESSAGE_BYTES + SEAL_OVERHEAD_BYTES) {
        socket->needs_attention |= gateway_read(socket->client, piece.data, piece.size);
        incoming->count = 0;
    }
}

// A browser closes with 1001, "going away", when a page is reloaded or put aside, and the other
// codes of RFC 6455 report faults. A program that means to leave gives 1000, no code, or one of its
// own.
static bool is_goodbye(const uint8_t *closing, size_t size)
{
    int code = size >= 2 ? closing[0] << 8 | closing[1] : LWS_CLOSE_STATUS_NORMAL;
    return code == LWS_CLOSE_STATUS_NORMAL || code >= FIRST_PRIVATE_CLOSE_CODE;
}

static void take_piece(WebSocket *socket, WsPiece piece)
{
    if (piece.opcode == WS_CLOSE) {
        socket->is_over = true;
        socket->said_goodbye = is_goodbye(piece.data, piece.size);
        if (socket->hang_up_ns == 0) {
            ws_write(&socket->outgoing, WS_CLOSE, piece.data, piece.size >= 2 ? 2 : 0);
        }
    } else if (!socket->client || !gateway_charge(socket->client, 1)) {
        socket->needs_attention = true;
        socket->unheard_pieces++;
    } else if (piece.opcode == WS_PING) {
        ws_write(&socket->outgoing, WS_PONG, piece.data, piece.size);
    } else if (piece.opcode == WS_BINARY) {
        take_part_of_message(socket, piece);
    }
}

// Reading on after a refusal lets the answer to the goodbye through, but is not worth a flood.
static void read_incoming(WebSocket *socket)
{
    if (socket->unheard_pieces >= MOST_UNHEARD_PIECES) {
        return;
    }
    uint8_t bytes[READ_BYTES], *at = bytes;
    ssize_t size = recv(socket->descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
    socket->is_over = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
    WsPiece piece;
    while (size > 0 && !socket->is_over && ws_read(&socket->reader, &at, bytes + size, &piece)) {
        take_piece(socket, piece);
    }
    socket->is_over |= socket->reader.is_broken;
}

static uint32_t count_jobs(const WebSocketList *list)
{
    return (list->count + SOCKETS_PER_JOB - 1) / SOCKETS_PER_JOB;
}

static uint32_t end_of_job(const WebSocketList *list, uint32_t job)
{
    return job + 1 < count_jobs(list) ? (job + 1) * SOCKETS_PER_JOB : list->count;
}

static void share_out(WebSockets *sockets, const WebSocketList *list, WorkerJob *job)
{
    workers_run(list->count >= LINKS_WORTH_SHARING ? gateway_workers(sockets->gateway) : NULL,
                count_jobs(list), job, sockets);
}

static void read_some(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    WebSockets *sockets = context;
    for (uint32_t i = job * SOCKETS_PER_JOB; i < end_of_job(&sockets->list, job); i++) {
        WebSocket *socket = sockets->list.items[i];
        if (socket->descriptor < 0) {
            continue;
        }
        memory_prefetch_span(socket->client, OWNER_PREFETCH_BYTES);
        read_incoming(socket);
        write_outgoing(socket);
        socket->ticks_behind += socket->outgoing.count > 0;
        socket->is_over |= socket->hang_up_ns > 0 && clock_now_ns() > socket->hang_up_ns;
        if (socket->needs_attention || socket->is_over) {
            ARRAY_PUSH(&sockets->noticed.items[job], socket);
        }
    }
}

static void attend(WebSocket *socket)
{
    socket->needs_attention = false;
    if (socket->client) {
        gateway_attend(socket->all->gateway, socket->client);
    }
    if (socket->is_over) {
        lose_client(socket);
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
    }
}

void websockets_receive(WebSockets *sockets)
{
    uint32_t jobs = count_jobs(&sockets->list);
    if (sockets->noticed.count < jobs) {
        ARRAY_RESIZE(&sockets->noticed, jobs);
    }
    share_out(sockets, &sockets->list, read_some);
    for (uint32_t job = 0; job < jobs; job++) {
        WebSocketList *noticed = &sockets->noticed.items[job];
        for (uint32_t i = 0; i < noticed->count; i++) {
            attend(noticed->items[i]);
        }
        noticed->count = 0;
    }
}

static void flush_some(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    const WebSockets *sockets = context;
    for (uint32_t i = job * SOCKETS_PER_JOB; i < end_of_job(&sockets->due, job); i++) {
        WebSocket *socket = sockets->due.items[i];
        if (socket->client) {
            gateway_flush(socket->client);
        }
        write_outgoing(socket);
        socket->is_due = false;
    }
}

void websockets_flush(WebSockets *sockets)
{
    share_out(sockets, &sockets->due, flush_some);
    sockets->due.count = 0;
}

void websockets_free(WebSockets *sockets)
{
    for (uint32_t i = 0; i < sockets->noticed.count; i++) {
        ARRAY_FREE(&sockets->noticed.items[i]);
    }
    ARRAY_FREE(&sockets->noticed);
    ARRAY_FREE(&sockets->due);
    ARRAY_FREE(&sockets->list);
}
