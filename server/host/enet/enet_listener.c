// ENet is serviced once a tick and not whenever a datagram comes: each service walks every peer,
// and an input is of no use before the next step anyway. Only a flood is read between ticks as
// well, since it would fill the socket and push out the players' inputs.
//
// Its defaults trust the other end. Sizes, queues, the throttle and the time that a peer may spend
// half open or half closed are all bounded here.

#include "host/enet/enet_listener.h"

#include <enet/enet.h>
#include <errno.h>
#include <poll.h>

#include "common/clock.h"
#include "common/enet_batch.h"
#include "common/enet_peer.h"
#include "common/enet_pool.h"
#include "common/memory.h"
#include "host/enet/enet_guard.h"

enum {
    SOCKET_BUFFER_BYTES = 4 << 20,
    BUFFER_BYTES_PER_PLAYER = 2048, // two small datagrams, as the kernel counts them
    // Those who find the server full need a place for a moment, to be told so.
    SPARE_PEERS = 192,
    SPARE_PEERS_PER_ADDRESS = 16,
    // Well above the limit on a client's message, so that breaking that gets a named refusal.
    MOST_INCOMING_BYTES = 16 << 10,
    HEADER_BYTES = 28, // beyond the MTU less this, ENet quietly sends a packet reliably
    HALF_OPEN_TICKS = 7 * TICKS_PER_SECOND,
    // Only a few lose their places early, since all may be honest clients that are far away.
    HURRIED_EACH_TICK = 8,
    SHORTEST_TIMEOUT_MS = ENET_PEER_TIMEOUT_MINIMUM - 1000,
    LONGEST_GAP_MS = 250,
    FLOOD_DATAGRAMS = 128,  // in a tick, beyond four for each peer
    PEERS_PER_SERVICE = 64, // one service reads 256 datagrams
};

typedef struct EnetListener EnetListener;

// What ENetPeer.data points to, for as long as the host lives.
typedef struct Peer {
    EnetListener *listener;
    Guest *guest; // null while it is opening or closing
    size_t queued_bytes;
    uint32_t ticks_without_guest, connect_id; // the first is of the connection that has the second
    uint32_t heard_ms;                        // on ENet's clock
} Peer;

struct EnetListener {
    Listener base;
    ENetHost *host;
    EnetBatch *batch;
    EnetPool *pool;
    Peer *peers;
    Guests *guests;
    uint64_t received_ns; // when it last began to
    bool is_crowded;      // no peer is free
    size_t datagrams;     // in this tick
};

static void forget_packet(ENetPacket *packet)
{
    ((Peer *)packet->userData)->queued_bytes -= packet->dataLength;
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
        ((Peer *)peer->data)->queued_bytes += size;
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
    return ((Peer *)((ENetPeer *)handle)->data)->queued_bytes;
}

static void close_peer(void *handle, Refusal reason)
{
    ENetPeer *peer = handle;
    ((Peer *)peer->data)->guest = NULL;
    enet_peer_disconnect_later(peer, reason);
}

static const LinkType ENET_LINK = {"enet", send_message, queued_bytes, close_peer, NULL};

static void handle_event(EnetListener *listener, const ENetEvent *event)
{
    Peer *peer = event->peer->data;
    Guest *guest = peer->guest;
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        Link link = {&ENET_LINK, event->peer, address_from_ipv4(event->peer->address.host),
                     event->peer->mtu - HEADER_BYTES};
        peer_tune(event->peer);
        peer->ticks_without_guest = 0;
        peer->heard_ms = listener->host->serviceTime;
        peer->guest = guests_arrive(listener->guests, &link);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        peer->heard_ms = listener->host->serviceTime;
        if (guest) {
            guests_hear(listener->guests, guest, event->packet->data, event->packet->dataLength);
        }
        enet_packet_destroy(event->packet);
    } else {
        peer->guest = NULL;
        peer->ticks_without_guest = 0;
        if (guest) {
            // ENet reports a time-out just as it does a goodbye, but only after a long silence.
            bool said_goodbye = listener->host->serviceTime - peer->heard_ms < SHORTEST_TIMEOUT_MS;
            guests_lose(listener->guests, guest, said_goodbye);
        }
    }
}

static void prefetch_peer(const EnetListener *listener, uint16_t id, int depth)
{
    const ENetPeer *peer = &listener->host->peers[id];
    if (depth == 0) {
        memory_prefetch_between(peer, peer->unsequencedWindow);
        memory_prefetch(&peer->totalWaitingData);
        memory_prefetch(&listener->peers[id]);
    } else if (listener->peers[id].guest) {
        if (depth == 1) {
            memory_prefetch_span(peer->channels, CHANNEL_COUNT * sizeof(ENetChannel));
        }
        guests_prefetch(listener->peers[id].guest, depth - 1);
    }
}

static void prefetch_senders(const EnetListener *listener)
{
    uint16_t ids[ENET_BATCH_DATAGRAMS];
    uint32_t count = enet_batch_foresee(listener->batch, ids);
    for (int depth = 0; depth < 1 + GUEST_DEPTHS; depth++) {
        for (uint32_t i = 0; i < count; i++) {
            if (ids[i] < listener->host->peerCount) {
                prefetch_peer(listener, ids[i], depth);
            }
        }
    }
}

// ENet's own cap on peers from one address has no exception for loopback, so it is set afresh for
// each datagram. It stops one address from holding every place half open.
static int inspect_datagram(ENetHost *host, ENetEvent *event)
{
    (void)event;
    EnetListener *listener = ((Peer *)host->peers[0].data)->listener;
    Guests *guests = listener->guests;
    prefetch_senders(listener);
    listener->datagrams++;
    host->duplicatePeers = address_is_loopback(address_from_ipv4(host->receivedAddress.host))
                               ? ENET_PROTOCOL_MAXIMUM_PEER_ID
                               : guests_rules(guests)->max_per_address + SPARE_PEERS_PER_ADDRESS;
    EnetDatagram datagram = datagram_open(host);
    return datagram.peer &&
           !enet_guard_passes(datagram, guests, ((Peer *)datagram.peer->data)->guest);
}

// For a peer that is opening or closing. Returns for how many ticks it has been.
static uint32_t count_tick_without_guest(Peer *ours, const ENetPeer *peer)
{
    if (ours->connect_id != peer->connectID) {
        ours->connect_id = peer->connectID;
        return ours->ticks_without_guest = 0;
    }
    return ++ours->ticks_without_guest;
}

static void police_peers(EnetListener *listener)
{
    uint32_t to_hurry = listener->is_crowded ? HURRIED_EACH_TICK : 0;
    listener->is_crowded = true;
    for (size_t i = 0; i < listener->host->peerCount; i++) {
        ENetPeer *peer = &listener->host->peers[i];
        Peer *ours = &listener->peers[i];
        peer_resend_promptly(peer);
        if (ours->guest) {
            // A client may turn the throttle back on, and it drops frames on purpose.
            peer->packetThrottleDeceleration = 0;
        } else if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            listener->is_crowded = false;
        } else {
            uint32_t ticks = count_tick_without_guest(ours, peer);
            bool is_overdue = ticks > HALF_OPEN_TICKS;
            bool is_hurried = !is_overdue && to_hurry > 0 && ticks > CROWDED_PATIENCE_TICKS;
            if (is_overdue || is_hurried) {
                enet_peer_disconnect_now(peer, peer->eventData);
                ours->ticks_without_guest = 0;
                to_hurry -= is_hurried;
            }
        }
    }
}

static bool is_readable(const EnetListener *listener)
{
    return enet_batch_has_unread(listener->batch) ||
           poll(&(struct pollfd){.fd = listener->host->socket, .events = POLLIN}, 1, 0) > 0;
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
static uint64_t receive_until_ns(EnetListener *listener)
{
    uint64_t now_ns = clock_now_ns();
    double since_ns = (double)(now_ns - listener->received_ns);
    listener->received_ns = now_ns;
    return now_ns + (uint64_t)(fmin(fmax(since_ns, (double)ns_from_ticks(1)), NS_PER_SECOND) / 4);
}

// A service stops early at a new peer, and at a datagram that is empty or too large, so its result
// does not say whether the socket is drained.
static void read_socket(EnetListener *listener, size_t assured_services, uint64_t until_ns)
{
    ENetHost *host = listener->host;
    size_t services = 0;
    do {
        ENetEvent event;
        leave_out_lost_time(host);
        if (peers_service(host, &event) > 0) {
            handle_event(listener, &event);
        }
        while (enet_host_check_events(host, &event) > 0) {
            handle_event(listener, &event);
        }
    } while (is_readable(listener) && (++services < assured_services || clock_now_ns() < until_ns));
}

static void read_ahead(Listener *base)
{
    EnetListener *listener = (EnetListener *)base;
    read_socket(listener, 1, clock_now_ns() + NS_PER_MS);
    enet_batch_send(listener->batch);
}

static void receive(Listener *base)
{
    EnetListener *listener = (EnetListener *)base;
    size_t peers = listener->host->connectedPeers;
    read_socket(listener, 2 + peers / PEERS_PER_SERVICE, receive_until_ns(listener));
    base->is_flooded = listener->datagrams > FLOOD_DATAGRAMS + 4 * peers;
    listener->datagrams = 0;
    police_peers(listener);
    enet_batch_send(listener->batch);
}

static void flush(Listener *base)
{
    EnetListener *listener = (EnetListener *)base;
    leave_out_lost_time(listener->host);
    enet_host_flush(listener->host);
    enet_batch_send(listener->batch);
}

static bool is_idle(const Listener *base)
{
    const ENetHost *host = ((const EnetListener *)base)->host;
    for (size_t i = 0; i < host->peerCount; i++) {
        if (host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) {
            return false;
        }
    }
    return true;
}

static void destroy(Listener *base)
{
    EnetListener *listener = (EnetListener *)base;
    for (size_t i = 0; i < listener->host->peerCount; i++) {
        enet_peer_disconnect_now(&listener->host->peers[i], listener->host->peers[i].eventData);
    }
    enet_batch_destroy(listener->batch);
    enet_host_destroy(listener->host);
    enet_pool_destroy(listener->pool);
    free(listener->peers);
    free(listener);
}

static bool bind_socket(ENetHost *host, Address bind, uint16_t port, Error *error)
{
    return (enet_socket_bind(host->socket, &(ENetAddress){address_to_ipv4(bind), port}) == 0 &&
            enet_socket_get_address(host->socket, &host->address) == 0) ||
           address_explain_bind(bind, "UDP", port, "--port", errno, error);
}

static void enlarge_buffers(ENetHost *host, uint32_t max_players, const Log *log)
{
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    int granted = 0;
    getsockopt(host->socket, SOL_SOCKET, SO_RCVBUF, &granted, &(socklen_t){sizeof granted});
    if (granted < SOCKET_BUFFER_BYTES && granted / BUFFER_BYTES_PER_PLAYER < (int)max_players) {
        log_warning(log,
                    "the system caps the receive buffer at %d KiB, so inputs will be lost "
                    "beyond about %d players; raise it with: sysctl -w net.core.rmem_max=%d",
                    granted >> 10, granted / BUFFER_BYTES_PER_PLAYER, SOCKET_BUFFER_BYTES);
    }
}

Listener *enet_listener_open(Address bind, uint16_t *port, Guests *guests, const Log *log,
                             Error *error)
{
    uint32_t max_players = guests_rules(guests)->max_players;
    size_t peer_count = max_players + SPARE_PEERS;
    if (peer_count > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        peer_count = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    }
    enet_pool_install();
    ENetHost *host = enet_host_create(NULL, peer_count, CHANNEL_COUNT, 0, 0);
    if (!host) {
        error_set(error, "cannot open a UDP socket: %s", strerror(errno));
        return NULL;
    }
    if (!bind_socket(host, bind, *port, error)) {
        enet_host_destroy(host);
        return NULL;
    }
    *port = host->address.port;
    enlarge_buffers(host, max_players, log);
    host->maximumPacketSize = host->maximumWaitingData = MOST_INCOMING_BYTES;
    host->intercept = inspect_datagram;

    EnetListener *listener = MEMORY_NEW(EnetListener);
    *listener = (EnetListener){.base = {receive, flush, is_idle, destroy, read_ahead, false},
                               .host = host,
                               .received_ns = clock_now_ns(),
                               .batch = enet_batch_create(false),
                               .pool = enet_pool_create(),
                               .peers = memory_zeroed(peer_count, sizeof(Peer)),
                               .guests = guests};
    for (size_t i = 0; i < peer_count; i++) {
        listener->peers[i].listener = listener;
        host->peers[i].data = &listener->peers[i];
    }
    return &listener->base;
}
