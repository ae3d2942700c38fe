// Whoever is cut off comes straight back, so each load lasts for the whole of its time.

#include "bench/rude_loads.h"

#include <enet/enet.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "model/protocol.h"
#include "os/clock.h"

enum {
    FLOODERS = 16,
    SILENT_SOCKETS = 400,
    OPEN_HANDSHAKES = 100,
};

// ClientMessages, as they are on the wire.
#define HELLO "\x12\x02\x08\x01"
#define EMPTY_INPUT "\x0a\x00"
#define FIRST_OF_NOISE                                                                             \
    "\x32\x20"                                                                                     \
    "any 32 bytes are a key to answer"
// The start of a WebSocket frame, with a mask of zeros.
#define FRAME(kind, size) kind size "\0\0\0\0"
#define BYTES(text) text, sizeof(text) - 1

static const char UPGRADE[] =
    "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

static int open_socket(int type, uint16_t port)
{
    struct sockaddr_in server = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int opened = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    if (opened >= 0 && connect(opened, (struct sockaddr *)&server, sizeof server) != 0) {
        close(opened);
        return -1;
    }
    return opened;
}

int rude_connect(uint16_t port, const char *text)
{
    int opened = open_socket(SOCK_STREAM, port);
    if (opened >= 0) {
        // Closing resets it, so that thousands a second do not use up the ports.
        setsockopt(opened, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
        send(opened, text, strlen(text), MSG_NOSIGNAL);
    }
    return opened;
}

static void hang_up(int opened)
{
    if (opened >= 0) {
        close(opened);
    }
}

static void await_answer(int opened)
{
    char answer[4096];
    if (opened >= 0) {
        recv(opened, answer, sizeof answer, 0);
    }
}

static void rest(const Served *served, double until_s)
{
    (void)served;
    while (clock_now_seconds() < until_s) {
        poll(NULL, 0, 10);
    }
}

static void send_junk(const Served *served, double until_s)
{
    int opened = open_socket(SOCK_DGRAM, served->port);
    for (Random random = random_stream(1, 0); opened >= 0 && clock_now_seconds() < until_s;) {
        uint64_t junk[] = {random_next(&random), random_next(&random), random_next(&random)};
        send(opened, junk, sizeof junk, 0);
    }
    hang_up(opened);
}

static void leave_half_open(const Served *served, double until_s)
{
    struct {
        ENetProtocolHeader header;
        ENetProtocolConnect connect;
    } knock = {{htons(ENET_PROTOCOL_MAXIMUM_PEER_ID | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME), 0},
               {.header.command = ENET_PROTOCOL_COMMAND_CONNECT, .channelCount = htonl(1)}};
    int opened = open_socket(SOCK_DGRAM, served->port);
    for (; opened >= 0 && clock_now_seconds() < until_s; knock.connect.connectID++) {
        send(opened, &knock, sizeof knock, 0);
    }
    hang_up(opened);
}

static void send_packet(ENetPeer *peer, Channel channel, const char *bytes, size_t size)
{
    ENetPacket *packet = enet_packet_create(
        bytes, size, channel == CHANNEL_RELIABLE ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (enet_peer_send(peer, channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static void flood_enet(const Served *served, double until_s)
{
    ENetHost *host = enet_host_create(NULL, FLOODERS, CHANNEL_COUNT, 0, 0);
    while (host && clock_now_seconds() < until_s) {
        enet_host_connect(host, &(ENetAddress){htonl(INADDR_LOOPBACK), served->port}, CHANNEL_COUNT,
                          0);
        for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
            if (event.type == ENET_EVENT_TYPE_CONNECT) {
                send_packet(event.peer, CHANNEL_RELIABLE, BYTES(HELLO));
            } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
                enet_packet_destroy(event.packet);
            }
        }
        for (uint32_t i = 0; i < FLOODERS * ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS; i++) {
            if (host->peers[i % FLOODERS].state == ENET_PEER_STATE_CONNECTED) {
                send_packet(&host->peers[i % FLOODERS], CHANNEL_FRAMES, BYTES(EMPTY_INPUT));
            }
        }
    }
    enet_host_destroy(host);
}

// Each asks for the dearest step of the secure channel, and makes way for another once answered.
static void flood_handshakes(const Served *served, double until_s)
{
    ENetHost *host = enet_host_create(NULL, OPEN_HANDSHAKES, CHANNEL_COUNT, 0, 0);
    const ENetAddress server = {htonl(INADDR_LOOPBACK), served->port};
    while (host && clock_now_seconds() < until_s) {
        while (enet_host_connect(host, &server, CHANNEL_COUNT, 0)) {
        }
        ENetEvent event = {0};
        enet_host_service(host, &event, 1);
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            send_packet(event.peer, CHANNEL_RELIABLE, BYTES(FIRST_OF_NOISE));
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
            enet_peer_disconnect_now(event.peer, 0);
        }
    }
    enet_host_destroy(host);
}

static int join_by_websocket(const Served *served)
{
    int opened = rude_connect(served->web_port, UPGRADE);
    await_answer(opened);
    if (opened >= 0) {
        send(opened, BYTES(FRAME("\x82", "\x84") HELLO), MSG_NOSIGNAL);
    }
    return opened;
}

// The frame's size must divide that of a page, so that a short write ends between two.
static void flood_websockets(const Served *served, double until_s, const char *frame, size_t size)
{
    char frames[4096];
    for (size_t at = 0; at < sizeof frames; at += size) {
        memcpy(frames + at, frame, size);
    }
    struct pollfd sockets[FLOODERS];
    for (int i = 0; i < FLOODERS; i++) {
        sockets[i] = (struct pollfd){join_by_websocket(served), POLLOUT, 0};
    }
    while (clock_now_seconds() < until_s) {
        poll(sockets, FLOODERS, 10);
        for (int i = 0; i < FLOODERS; i++) {
            if (sockets[i].revents &&
                send(sockets[i].fd, frames, sizeof frames, MSG_NOSIGNAL | MSG_DONTWAIT) < 0 &&
                errno != EAGAIN) {
                hang_up(sockets[i].fd);
                sockets[i].fd = join_by_websocket(served);
            }
        }
    }
    for (int i = 0; i < FLOODERS; i++) {
        hang_up(sockets[i].fd);
    }
}

static void flood_inputs(const Served *served, double until_s)
{
    flood_websockets(served, until_s, BYTES(FRAME("\x82", "\x82") EMPTY_INPUT));
}

static void flood_pings(const Served *served, double until_s)
{
    flood_websockets(served, until_s, BYTES(FRAME("\x89", "\x82") "hi"));
}

static void churn(const Served *served, double until_s)
{
    while (clock_now_seconds() < until_s) {
        int opened = join_by_websocket(served);
        await_answer(opened);
        hang_up(opened);
    }
}

// Keeps so many connections open, and replaces the oldest.
static void make_requests(uint16_t port, const char *text, uint32_t count, double until_s)
{
    int sockets[SILENT_SOCKETS];
    memset(sockets, -1, sizeof sockets);
    for (uint32_t i = 0; clock_now_seconds() < until_s; i = (i + 1) % count) {
        if (text[0]) {
            await_answer(sockets[i]);
        }
        hang_up(sockets[i]);
        sockets[i] = rude_connect(port, text);
    }
    for (uint32_t i = 0; i < count; i++) {
        hang_up(sockets[i]);
    }
}

static void fetch_pages(const Served *served, double until_s)
{
    make_requests(served->web_port, "GET /game.js HTTP/1.1\r\n\r\n", 4 * FLOODERS, until_s);
}

static void fetch_metrics(const Served *served, double until_s)
{
    make_requests(served->admin_port, "GET /metrics HTTP/1.1\r\n\r\n", 4 * FLOODERS, until_s);
}

static void say_nothing(const Served *served, double until_s)
{
    make_requests(served->admin_port, "", SILENT_SOCKETS, until_s);
}

const RudeLoad RUDE_LOADS[] = {
    {"quiet", "with nobody else", rest},
    {"udp_junk", "junk datagrams", send_junk},
    {"half_open", "ENet handshakes that are never finished", leave_half_open},
    {"handshakes", "secure channels are begun, 100 at a time", flood_handshakes},
    {"enet_flood", "16 players flood inputs over ENet", flood_enet},
    {"ws_flood", "16 players flood inputs over WebSocket", flood_inputs},
    {"ws_pings", "16 players flood WebSocket's own pings", flood_pings},
    {"ws_churn", "players join and hang up", churn},
    {"pages", "the page's script is fetched, 64 at a time", fetch_pages},
    {"metrics", "the metrics are fetched, 64 at a time", fetch_metrics},
    {"silence", "connections to the admin port say nothing", say_nothing},
    {0},
};
