// Links as the peers of one ENet host.
//
// ENet hands out the first peer that is disconnected, and would give one to any stranger who asked.
// So peers that are not in use are parked as zombies, which it passes over, and woken in turn.

#include "base/array.h"
#include "base/memory.h"
#include "net/enet_host.h"
#include "net/hub.h"

enum {
    MOST_ROUNDS = 8,     // of reading, in one call; ENet takes up to 256 datagrams in each
    PATIENCE_MS = 60000, // longer than the client's own deadlines, which give better reasons
    GOODBYE_TIMEOUT_MS = 3000,
    LARGEST_MESSAGE = 4 << 20,
};

// A datagram that has been read, and has yet to be counted for its link.
typedef struct Arrival {
    Link *link;
    LinkBytes bytes;
} Arrival;

typedef struct EnetHub {
    Hub hub;
    ENetHost *host;
    Link **links; // by peer; null for one that is parked or saying goodbye
    uint32_t next_peer;
    double now_s;
    ENetPacket *in_hand; // from ENet's giving it until it is freed; libdrover may jump out between
    ARRAY(Arrival) arrivals;
    ARRAY(void *) owners; // of their links
} EnetHub;

static Link **link_of(const ENetPeer *peer)
{
    return &((EnetHub *)peer->data)->links[peer->incomingPeerID];
}

static void park(ENetPeer *peer)
{
    enet_peer_reset(peer);
    peer->state = ENET_PEER_STATE_ZOMBIE;
}

// A peer that is connecting takes any datagram with its number, even the server's last word to the
// link that had the peer before. Only the answer to its own request is news.
static bool is_for_earlier_link(EnetDatagram datagram)
{
    if (datagram.peer->state != ENET_PEER_STATE_CONNECTING) {
        return false;
    }
    for (const ENetProtocol *command; (command = datagram_next(&datagram));) {
        if (command_kind(command) == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) {
            return command->verifyConnect.connectID != datagram.peer->connectID;
        }
    }
    return true;
}

// ENet counts bytes only for the whole host. This sees each datagram first, and measures it for its
// link, with the probes apart. A datagram of nothing but probes is theirs, header and all.
static int note_arrival(ENetHost *host, ENetEvent *event)
{
    (void)event;
    EnetDatagram datagram = datagram_open(host);
    const ENetPeer *peer = datagram.peer;
    Link *link = peer ? *link_of(peer) : NULL;
    if (!link) {
        return 0;
    }
    if (is_for_earlier_link(datagram)) {
        return 1;
    }

    size_t size = host->receivedDataLength, header = size - datagram.left, probes = 0;
    for (const ENetProtocol *command; (command = datagram_next(&datagram));) {
        size_t step = (size_t)(datagram.at - (const uint8_t *)command);
        probes += command->header.channelID == CHANNEL_PROBES ? step : 0;
    }
    probes = probes + header == size ? size : probes;
    memory_prefetch_between(link, link + 1);
    ARRAY_PUSH(&((EnetHub *)peer->data)->arrivals, (Arrival){link, {size - probes, probes}});
    return 0;
}

// Reads the datagrams that are waiting, and returns whether that has led to an event.
static bool service(EnetHub *enet, ENetEvent *event)
{
    enet->arrivals.count = enet->owners.count = 0;
    bool has_event = peers_service(enet->host, event) > 0;
    enet->in_hand = has_event ? event->packet : NULL;
    const Arrival *arrivals = enet->arrivals.items;
    for (uint32_t i = 0; i < enet->arrivals.count; i++) {
        Link *link = arrivals[i].link;
        link->incoming.game_bytes += arrivals[i].bytes.game_bytes;
        link->incoming.probe_bytes += arrivals[i].bytes.probe_bytes;
        link->heard_s = enet->now_s;
        ARRAY_PUSH(&enet->owners, link->owner);
    }
    if (enet->arrivals.count > 0) {
        arrivals[0].link->prefetch(enet->owners.items, enet->owners.count);
    }
    return has_event;
}

// A parked peer if there is one, and otherwise one that is still saying goodbye.
static ENetPeer *choose_peer(EnetHub *enet)
{
    ENetPeer *chosen = NULL;
    for (size_t i = 0; i < enet->host->peerCount; i++) {
        ENetPeer *peer = &enet->host->peers[(enet->next_peer + i) % enet->host->peerCount];
        if (!*link_of(peer) && peer->state == ENET_PEER_STATE_ZOMBIE) {
            return peer;
        }
        chosen = chosen || *link_of(peer) ? chosen : peer;
    }
    return chosen;
}

static bool open_link(Hub *hub, Link *link, const char *name, const struct sockaddr_in *address)
{
    (void)name;
    EnetHub *enet = (EnetHub *)hub;
    ENetPeer *peer = choose_peer(enet);
    if (!peer) {
        return false;
    }
    enet_peer_reset(peer);
    ENetAddress server = {address->sin_addr.s_addr, ntohs(address->sin_port)};
    peer = enet_host_connect(enet->host, &server, CHANNEL_COUNT, 0);
    if (!peer) {
        return false;
    }
    assert(!*link_of(peer));
    enet_peer_timeout(peer, 0, PATIENCE_MS, PATIENCE_MS);
    enet->next_peer = peer->incomingPeerID + 1U;
    *link_of(peer) = link;
    link->handle = peer;
    link->has_begun = false;
    return true;
}

static void send_message(Hub *hub, Link *link, Channel channel, const uint8_t *data, size_t size)
{
    (void)hub;
    ENetPacket *packet =
        enet_packet_create(data, size, channel == CHANNEL_RELIABLE ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (packet && enet_peer_send(link->handle, (uint8_t)channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static void close_link(Hub *hub, Link *link, bool says_goodbye)
{
    (void)hub;
    ENetPeer *peer = link->handle;
    *link_of(peer) = NULL;
    link->handle = NULL;
    if (says_goodbye && peer->state == ENET_PEER_STATE_CONNECTED) {
        enet_peer_timeout(peer, 0, GOODBYE_TIMEOUT_MS, GOODBYE_TIMEOUT_MS);
        enet_peer_disconnect_later(peer, 0);
    } else {
        park(peer);
    }
}

// A server knows a link by this socket's address and a small number. If it gives out a number that
// another link has, it has forgotten that one, as by a restart, and would take its words and its
// goodbye for the new link's. One that has yet to pass on what it was last told is ending anyway.
static void drop_namesakes(EnetHub *enet, const ENetPeer *fresh)
{
    for (size_t i = 0; i < enet->host->peerCount; i++) {
        ENetPeer *peer = &enet->host->peers[i];
        if (peer == fresh || peer->state == ENET_PEER_STATE_ZOMBIE ||
            peer->outgoingPeerID != fresh->outgoingPeerID ||
            peer->address.host != fresh->address.host ||
            peer->address.port != fresh->address.port ||
            !enet_list_empty(&peer->dispatchedCommands)) {
            continue;
        }
        Link *link = *link_of(peer);
        *link_of(peer) = NULL;
        park(peer);
        if (link) {
            link->handle = NULL;
            link->closed(link->owner, 0);
        }
    }
}

// A server's first word is reliable. What comes before it may be a frame for a link that had this
// peer and vanished: ENet tells those apart by just two bits.
static bool is_after_first_word(Link *link, const ENetEvent *event)
{
    link->has_begun |= event->channelID == CHANNEL_RELIABLE;
    return link->has_begun;
}

static void handle_event(EnetHub *enet, const ENetEvent *event)
{
    Link *link = *link_of(event->peer);
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        enet->in_hand = event->packet;
        if (link && is_after_first_word(link, event)) {
            link->received(link->owner, event->packet->data, event->packet->dataLength,
                           enet->now_s);
        }
        enet_packet_destroy(event->packet);
        enet->in_hand = NULL;
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        *link_of(event->peer) = NULL;
        park(event->peer);
        if (link) {
            link->handle = NULL;
            link->closed(link->owner, event->data);
        }
    } else if (link) {
        peer_tune(event->peer);
        drop_namesakes(enet, event->peer);
        link->opened(link->owner, enet->now_s);
    }
}

static void receive(Hub *hub, double now_s)
{
    EnetHub *enet = (EnetHub *)hub;
    enet->now_s = now_s;
    // Each service walks every peer, so it is called once for many events. It may also stop short,
    // at an empty or oversized datagram, which is no error: only the socket says when all is read.
    int round = 0;
    do {
        ENetEvent event;
        for (bool found = service(enet, &event); found;
             found = enet_host_check_events(enet->host, &event) > 0) {
            handle_event(enet, &event);
        }
    } while (++round < MOST_ROUNDS && platform_wait_readable(hub->socket, 0));
}

static void flush(Hub *hub)
{
    ENetHost *host = ((EnetHub *)hub)->host;
    enet_host_flush(host);
    for (size_t i = 0; i < host->peerCount; i++) {
        peer_resend_promptly(&host->peers[i]);
    }
}

static bool is_closing(const Hub *hub)
{
    const ENetHost *host = ((const EnetHub *)hub)->host;
    for (size_t i = 0; i < host->peerCount; i++) {
        if (!*link_of(&host->peers[i]) && host->peers[i].state != ENET_PEER_STATE_ZOMBIE) {
            return true;
        }
    }
    return false;
}

static void destroy(Hub *hub)
{
    EnetHub *enet = (EnetHub *)hub;
    // On a slow link the last word may not have gone out yet.
    for (size_t i = 0; i < enet->host->peerCount; i++) {
        if (enet->host->peers[i].state == ENET_PEER_STATE_DISCONNECT_LATER) {
            enet_peer_disconnect_now(&enet->host->peers[i], 0);
        }
    }
    enet_packet_destroy(enet->in_hand);
    enet_host_destroy(enet->host);
    free(enet->links);
    ARRAY_FREE(&enet->arrivals);
    ARRAY_FREE(&enet->owners);
    free(enet);
}

static const HubType ENET_HUB = {open_link, send_message, close_link, receive,
                                 flush,     is_closing,   destroy};

Hub *hub_create_enet(uint32_t capacity, Error *error)
{
    // The socket comes last, so that running out of memory cannot leave it open.
    EnetHub *enet = MEMORY_NEW(EnetHub);
    enet->links = memory_zeroed(capacity, sizeof *enet->links);
    ENetHost *host = enet->host = peers_create(capacity, LARGEST_MESSAGE, note_arrival, error);
    if (!host) {
        free(enet->links);
        free(enet);
        return NULL;
    }
    int socket = (int)host->socket;
    enet->hub = (Hub){&ENET_HUB, socket, !platform_widen_buffer(socket, UDP_BUFFER_BYTES)};
    for (uint32_t i = 0; i < capacity; i++) {
        host->peers[i].data = enet;
        park(&host->peers[i]);
    }
    return &enet->hub;
}

void hub_enet_on_no_memory(void (*note)(void))
{
    enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){.no_memory = note});
}
