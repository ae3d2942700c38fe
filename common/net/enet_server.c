// ENet is serviced once a tick and not whenever a datagram comes: each service walks every peer,
// and an input is of no use before the next step anyway. Only a flood is read between ticks as
// well, since it would fill the socket and push out the players' inputs.
//
// An ENet host has at most 4,095 peers. For more, several hosts share the port, and the kernel
// deals the clients among their sockets by address (SO_REUSEPORT).
//
// Its defaults trust the other end. Sizes, queues, the throttle and the time that a peer may spend
// half open or half closed are all bounded here.

#include "net/enet_server.h"

#include <errno.h>
#include <math.h>
#include <poll.h>

#include "base/limits.h"
#include "base/memory.h"
#include "net/enet_batch.h"
#include "net/enet_half_open.h"
#include "net/enet_pool.h"
#include "net/udp.h"
#include "os/clock.h"

enum {
    BUFFER_BYTES_PER_PLAYER = 2048, // two small datagrams, as the kernel counts them
    // Those who find the server full need a place for a moment, to be told so.
    SPARE_PEERS = 192,
    SPARE_PEERS_PER_ADDRESS = 16,
    LINKS_PER_SHARED_HOST = 3000, // well short of its peers, since the dealing is not even
    // Well above the limit on a client's message, so that breaking that gets a named refusal.
    MOST_INCOMING_BYTES = 16 << 10,
    HEADER_BYTES = 28, // beyond the MTU less this, ENet quietly sends a packet reliably
    HALF_OPEN_TICKS = 7 * TICKS_PER_SECOND,
    // Only a few lose their places early, since all may be honest clients that are far away.
    HURRIED_EACH_TICK = 8,
    // ENet 1.3.18 would give up after 5 s. The owner's deadline of 10 s should come first.
    SHORTEST_TIMEOUT_MS = 15000,
    LONGEST_GAP_MS = 250,
    FLOOD_DATAGRAMS = 128, // in a tick, beyond four for each peer
    MOST_FRAGMENTS = 64,
    MOST_HELD_COMMANDS = 1024, // far more than the reliable calls behind a lost one
    PEERS_PER_SERVICE = 64,    // one service reads 256 datagrams
};

typedef struct EnetServer EnetServer;

// What ENetPeer.data points to, for as long as the host lives.
typedef struct EnetLink {
    EnetServer *server;
    void *owner; // null while it is opening or closing
    size_t queued_bytes;
    uint32_t ticks_without_owner, connect_id; // the first is of the connection that has the second
    bool said_goodbye;                        // ENet reports a time-out just as it does a goodbye
} EnetLink;

struct EnetServer {
    Listener base;    // only the first host's is used
    EnetServer *next; // on the same port
    uint32_t host_count;
    EnetServerOptions options;
    ENetHost *host;
    EnetBatch *batch;
    HalfOpen *half_open;
    EnetLink *links;      // one for each peer
    uint64_t received_ns; // when it last began to
    bool is_crowded;      // no peer is free
    size_t datagrams;     // in this tick
};

static void forget_packet(ENetPacket *packet)
{
    ((EnetLink *)packet->userData)->queued_bytes -= packet->dataLength;
}

static void send_message(void *handle, Channel channel, const void *bytes, size_t size)
{
    ENetPeer *peer = handle;
    bool reliable = channel == CHANNEL_RELIABLE;
    ENetPacket *packet = enet_packet_create(bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet) {
        return;
    }
    if (reliable) {
        packet->userData = peer->data;
        packet->freeCallback = forget_packet;
        ((EnetLink *)peer->data)->queued_bytes += size;
    }
    // The one setting limits both directions.
    peer->host->maximumPacketSize = ENET_HOST_DEFAULT_MAXIMUM_PACKET_SIZE;
    if (enet_peer_send(peer, channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
    peer->host->maximumPacketSize = MOST_INCOMING_BYTES;
}

static size_t queued_bytes(void *handle)
{
    return ((EnetLink *)((ENetPeer *)handle)->data)->queued_bytes;
}

static void close_link(void *handle, Refusal reason)
{
    ENetPeer *peer = handle;
    ((EnetLink *)peer->data)->owner = NULL;
    enet_peer_disconnect_later(peer, reason);
}

static const LinkType ENET_LINK = {"enet", send_message, queued_bytes, close_link, NULL};

static void handle_event(EnetServer *server, const ENetEvent *event)
{
    const EnetServerOptions *options = &server->options;
    EnetLink *link = event->peer->data;
    void *owner = link->owner;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        peer_tune(event->peer);
        link->ticks_without_owner = 0;
        link->said_goodbye = false;
        enet_peer_timeout(event->peer, 0, SHORTEST_TIMEOUT_MS, 0);
        link->owner = options->opened(options->context, &ENET_LINK, event->peer,
                                      event->peer->address.host, event->peer->mtu - HEADER_BYTES);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        if (owner) {
            options->received(options->context, owner, event->packet->data,
                              event->packet->dataLength);
        }
        enet_packet_destroy(event->packet);
    } else {
        link->owner = NULL;
        link->ticks_without_owner = 0;
        if (owner) {
            options->closed(options->context, owner, link->said_goodbye);
        }
    }
}

static void prefetch_senders(const EnetServer *server)
{
    uint16_t ids[ENET_BATCH_DATAGRAMS];
    uint32_t count = enet_batch_peek(server->batch, server->host->peerCount, ids);
    for (uint32_t i = 0; i < count; i++) {
        const ENetPeer *peer = &server->host->peers[ids[i]];
        memory_prefetch_between(peer, peer->unsequencedWindow);
        memory_prefetch(&peer->totalWaitingData);
        memory_prefetch(&server->links[ids[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (server->links[ids[i]].owner) {
            memory_prefetch_span(server->host->peers[ids[i]].channels,
                                 CHANNEL_COUNT * sizeof(ENetChannel));
            memory_prefetch_span(server->links[ids[i]].owner, 2 * CACHE_LINE_BYTES);
        }
    }
}

static size_t count_held_commands(const ENetPeer *peer)
{
    size_t held = 0;
    for (size_t i = 0; i < peer->channelCount; i++) {
        held += enet_list_size(&peer->channels[i].incomingReliableCommands) +
                enet_list_size(&peer->channels[i].incomingUnreliableCommands);
    }
    return held;
}

// ENet limits the bytes that a peer may have waiting, but not the commands that carry them. Empty
// messages that wait for one that never comes would fill memory, and a fragment of one byte may ask
// for a table of a million. None of that reaches the owner as a message, so it is counted here.
static bool passes(const EnetServerOptions *options, EnetDatagram datagram)
{
    EnetLink *link = datagram.peer->data;
    void *owner = link->owner;
    uint32_t commands = 0;
    uint32_t acknowledgements = 0;
    bool is_absurd = false;
    for (const ENetProtocol *command; (command = datagram_next(&datagram)); commands++) {
        int kind = command_kind(command);
        link->said_goodbye |= kind == ENET_PROTOCOL_COMMAND_DISCONNECT;
        acknowledgements += kind == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE;
        if (kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT ||
            kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) {
            is_absurd |= ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) > MOST_FRAGMENTS;
        }
    }
    // No ENet sends more, and it would answer each of them.
    is_absurd |= commands > ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS;
    if (!owner) {
        return !is_absurd;
    }
    Refusal broken = is_absurd                                                 ? REFUSAL_BAD_MESSAGE
                     : count_held_commands(datagram.peer) > MOST_HELD_COMMANDS ? REFUSAL_FLOODING
                                                                               : REFUSAL_NONE;
    // How many acknowledgements there are is up to the server.
    return options->inspect(options->context, owner, commands - acknowledgements, broken);
}

// ENet's own cap on peers from one address has no exception for loopback, so it is set afresh for
// each datagram. It stops one address from holding every place half open.
static int inspect_datagram(ENetHost *host, ENetEvent *event)
{
    (void)event;
    EnetServer *server = ((EnetLink *)host->peers[0].data)->server;
    prefetch_senders(server);
    server->datagrams++;
    host->duplicatePeers = ntohl(host->receivedAddress.host) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                               ? ENET_PROTOCOL_MAXIMUM_PEER_ID
                               : server->options.max_per_address + SPARE_PEERS_PER_ADDRESS;
    EnetDatagram datagram = datagram_open(host);
    if (!half_open_admits(server->half_open, datagram)) {
        return 1;
    }
    return datagram.peer && !passes(&server->options, datagram);
}

static void police_peers(EnetServer *server)
{
    uint32_t to_hurry = server->is_crowded ? HURRIED_EACH_TICK : 0;
    server->is_crowded = true;
    for (size_t i = 0; i < server->host->peerCount; i++) {
        ENetPeer *peer = &server->host->peers[i];
        EnetLink *link = &server->links[i];
        if (peer_is_half_open(peer)) {
            half_open_resend(server->half_open, peer);
        } else {
            peer_resend_promptly(peer);
        }
        if (link->owner) {
            // A client may turn the throttle back on, and it drops frames on purpose.
            peer->packetThrottleDeceleration = 0;
        } else if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            server->is_crowded = false;
        } else {
            bool is_new = link->connect_id != peer->connectID;
            uint32_t ticks = link->ticks_without_owner = is_new ? 0 : link->ticks_without_owner + 1;
            link->connect_id = peer->connectID;
            bool is_overdue = ticks > HALF_OPEN_TICKS;
            bool is_hurried =
                !is_overdue && to_hurry > 0 && ticks > server->options.crowded_patience_ticks;
            if (is_overdue || is_hurried) {
                half_open_disconnect(server->half_open, peer);
                link->ticks_without_owner = 0;
                to_hurry -= is_hurried;
            }
        }
    }
}

static bool is_readable(const EnetServer *server)
{
    return enet_batch_holds(server->batch, server->host->socket) ||
           poll(&(struct pollfd){.fd = server->host->socket, .events = POLLIN}, 1, 0) > 0;
}

// ENet looks for time-outs before it reads the answers that are waiting, and its clock is the time
// of day. So it would blame the peers for a suspend, or for a clock that is set.
static void leave_out_lost_time(const ENetHost *host)
{
    if (enet_time_get() - host->serviceTime > LONGEST_GAP_MS) {
        enet_time_set(host->serviceTime + LONGEST_GAP_MS);
    }
}

// A quarter of the time, which bounds what a flood can take. Clients send at their own pace, so a
// server whose ticks are long has more to read in each.
static uint64_t receive_until_ns(EnetServer *server)
{
    uint64_t now_ns = clock_now_ns();
    double since_ns = (double)(now_ns - server->received_ns);
    server->received_ns = now_ns;
    return now_ns + (uint64_t)(fmin(fmax(since_ns, (double)ns_from_ticks(1)), NS_PER_SECOND) / 4 /
                               server->host_count);
}

// A service stops early at a new peer, and at a datagram that is empty or too large, so its result
// does not say whether the socket is drained.
static void read_socket(EnetServer *server, size_t assured_services, uint64_t until_ns)
{
    ENetHost *host = server->host;
    size_t services = 0;
    do {
        ENetEvent event;
        leave_out_lost_time(host);
        if (peers_service(host, &event) > 0) {
            handle_event(server, &event);
        }
        while (enet_host_check_events(host, &event) > 0) {
            handle_event(server, &event);
        }
    } while (is_readable(server) && (++services < assured_services || clock_now_ns() < until_ns));
}

static void read_ahead(Listener *base)
{
    for (EnetServer *server = (EnetServer *)base; server; server = server->next) {
        read_socket(server, 1, clock_now_ns() + NS_PER_MS / server->host_count);
        enet_batch_send(server->batch);
    }
}

static void receive(Listener *base)
{
    base->is_flooded = false;
    for (EnetServer *server = (EnetServer *)base; server; server = server->next) {
        size_t peers = server->host->connectedPeers;
        read_socket(server, 2 + peers / PEERS_PER_SERVICE, receive_until_ns(server));
        base->is_flooded |= server->datagrams > FLOOD_DATAGRAMS + 4 * peers;
        server->datagrams = 0;
        police_peers(server);
        enet_batch_send(server->batch);
    }
}

static void flush(Listener *base)
{
    for (EnetServer *server = (EnetServer *)base; server; server = server->next) {
        leave_out_lost_time(server->host);
        enet_host_flush(server->host);
        enet_batch_send(server->batch);
    }
}

static bool is_idle(const Listener *base)
{
    for (const EnetServer *server = (const EnetServer *)base; server; server = server->next) {
        for (size_t i = 0; i < server->host->peerCount; i++) {
            if (server->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) {
                return false;
            }
        }
    }
    return true;
}

static void destroy(Listener *base)
{
    EnetBatch *batch = ((EnetServer *)base)->batch;
    for (EnetServer *server = (EnetServer *)base, *next; server; server = next) {
        next = server->next;
        for (size_t i = 0; i < server->host->peerCount; i++) {
            half_open_disconnect(server->half_open, &server->host->peers[i]);
        }
        half_open_destroy(server->half_open);
        enet_batch_send(batch);
        enet_host_destroy(server->host);
        free(server->links);
        free(server);
    }
    enet_batch_destroy(batch);
    enet_pool_close();
}

// With a null log, it does not warn.
static void enlarge_buffers(ENetHost *host, uint32_t max_players, const Log *log)
{
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, UDP_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, UDP_BUFFER_BYTES);
    int granted = 0;
    getsockopt(host->socket, SOL_SOCKET, SO_RCVBUF, &granted, &(socklen_t){sizeof granted});
    if (log && granted < UDP_BUFFER_BYTES && granted / BUFFER_BYTES_PER_PLAYER < (int)max_players) {
        log_warning(log,
                    "the system caps the receive buffer at %d KiB, so inputs will be lost "
                    "beyond about %d players; raise it with: sysctl -w net.core.rmem_max=%d",
                    granted >> 10, granted / BUFFER_BYTES_PER_PLAYER, UDP_BUFFER_BYTES);
    }
}

static void share_port(const ENetHost *host)
{
    setsockopt(host->socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int));
}

// The first binds as a socket that does not share, and only then lets the others in. So a port that
// another server has is still found to be taken.
static ENetHost *bind_host(size_t peer_count, ENetAddress *address, bool joins, Error *error)
{
    ENetHost *host = peers_create(peer_count, MOST_INCOMING_BYTES, inspect_datagram, error);
    if (!host) {
        errno = 0;
        return NULL;
    }
    if (joins) {
        share_port(host);
    }
    if (enet_socket_bind(host->socket, address) != 0 ||
        enet_socket_get_address(host->socket, &host->address) != 0) {
        int problem = errno;
        enet_host_destroy(host);
        errno = problem;
        return NULL;
    }
    address->port = host->address.port;
    return host;
}

static EnetServer *create_server(const EnetServerOptions *options, ENetHost *host,
                                 uint32_t host_count, EnetBatch *batch)
{
    EnetServer *server = MEMORY_NEW(EnetServer);
    *server = (EnetServer){.base = {receive, flush, is_idle, destroy, read_ahead, false},
                           .host_count = host_count,
                           .options = *options,
                           .host = host,
                           .received_ns = clock_now_ns(),
                           .batch = batch,
                           .half_open = half_open_create(host),
                           .links = memory_zeroed(host->peerCount, sizeof(EnetLink))};
    for (size_t i = 0; i < host->peerCount; i++) {
        server->links[i].server = server;
        host->peers[i].data = &server->links[i];
    }
    return server;
}

Listener *enet_server_open(const EnetServerOptions *options, uint32_t address, uint16_t *port,
                           const Log *log, Error *error)
{
    uint32_t links = options->max_links;
    uint32_t host_count = links <= LIMIT_CONNECTIONS ? 1 : 1 + (links - 1) / LINKS_PER_SHARED_HOST;
    size_t peer_count = links + SPARE_PEERS;
    if (peer_count > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        peer_count = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    }
    enet_pool_install();
    ENetAddress bound = {address, *port};
    ENetHost *host = bind_host(peer_count, &bound, false, error);
    if (!host) {
        return NULL;
    }
    *port = bound.port;
    enlarge_buffers(host, links / host_count, log);
    enet_batch_check(log);
    enet_pool_open();
    EnetServer *first = create_server(options, host, host_count, enet_batch_create(false));
    EnetServer *last = first;
    for (uint32_t i = 1; i < host_count; i++) {
        share_port(first->host);
        if (!(host = bind_host(peer_count, &bound, true, error))) {
            int problem = errno;
            destroy(&first->base);
            errno = problem;
            return NULL;
        }
        enlarge_buffers(host, links / host_count, NULL);
        last->next = create_server(options, host, host_count, first->batch);
        last = last->next;
    }
    return &first->base;
}
