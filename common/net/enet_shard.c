// ENet's defaults trust the other end. Sizes, queues, the throttle and the time that a peer may
// spend half open or half closed are all bounded here.

#include "net/enet_shard.h"

#include <poll.h>

#include "base/memory.h"
#include "net/enet_batch.h"
#include "net/enet_half_open.h"
#include "net/enet_link.h"
#include "net/enet_pool.h"
#include "os/clock.h"

enum {
    SPARE_PEERS_PER_ADDRESS = 16,
    HALF_OPEN_TICKS = 7 * TICKS_PER_SECOND,
    // Only a few lose their places early, since all may be honest clients that are far away.
    HURRIED_EACH_TICK = 8,
    LEAP_MS = 1000,        // of ENet's clock, which is far longer than any reading
    FLOOD_DATAGRAMS = 128, // in a tick, beyond four for each peer
    MOST_FRAGMENTS = 64,
    MOST_HELD_COMMANDS = 1024, // far more than the reliable calls behind a lost one
    PEERS_PER_SERVICE = 64,    // one service reads 256 datagrams
    EXCUSED_SERVICES = 64,     // in a tick, that a newcomer has cut short
};

struct EnetShard {
    EnetLinks links; // first, so that each can be cast to the other
    ENetHost *host;
    size_t peer_capacity;
    EnetBatch *batch;
    EnetPool *pool;
    HalfOpen *half_open;
    bool is_crowded; // no peer is free
    bool is_flooded;
    size_t datagrams; // in this tick
};

static void prefetch_senders(const EnetShard *shard)
{
    uint16_t ids[ENET_BATCH_DATAGRAMS];
    uint32_t count = enet_batch_peek(shard->batch, shard->host->peerCount, ids);
    for (uint32_t i = 0; i < count; i++) {
        const ENetPeer *peer = &shard->host->peers[ids[i]];
        memory_prefetch_between(peer, peer->unsequencedWindow);
        memory_prefetch(&peer->totalWaitingData);
        memory_prefetch(&shard->links.items[ids[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (shard->links.items[ids[i]].owner) {
            memory_prefetch_span(shard->host->peers[ids[i]].channels,
                                 CHANNEL_COUNT * sizeof(ENetChannel));
            memory_prefetch_span(shard->links.items[ids[i]].owner, OWNER_PREFETCH_BYTES);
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
static bool passes(EnetDatagram datagram)
{
    EnetLink *link = datagram.peer->data;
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
    if (!link->owner && !link->is_arriving) {
        return !is_absurd;
    }
    Refusal broken = is_absurd                                                 ? REFUSAL_BAD_MESSAGE
                     : count_held_commands(datagram.peer) > MOST_HELD_COMMANDS ? REFUSAL_FLOODING
                                                                               : REFUSAL_NONE;
    // How many acknowledgements there are is up to the server.
    return enet_link_charge(link, commands - acknowledgements, broken);
}

// ENet's own cap on peers from one address has no exception for loopback, so it is set afresh for
// each datagram. It stops one address from holding every place half open.
static int inspect_datagram(ENetHost *host, ENetEvent *event)
{
    (void)event;
    EnetShard *shard = (EnetShard *)((EnetLink *)host->peers[0].data)->all;
    prefetch_senders(shard);
    shard->datagrams++;
    host->duplicatePeers = ntohl(host->receivedAddress.host) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                               ? ENET_PROTOCOL_MAXIMUM_PEER_ID
                               : shard->links.options->max_per_address + SPARE_PEERS_PER_ADDRESS;
    EnetDatagram datagram = datagram_open(host);
    if (!half_open_admits(shard->half_open, datagram)) {
        return 1;
    }
    return datagram.peer && !passes(datagram);
}

static void police_peers(EnetShard *shard)
{
    uint32_t to_hurry = shard->is_crowded ? HURRIED_EACH_TICK : 0;
    half_open_review(shard->half_open);
    shard->is_crowded = shard->host->peerCount == shard->peer_capacity;
    for (size_t i = 0; i < shard->host->peerCount; i++) {
        ENetPeer *peer = &shard->host->peers[i];
        EnetLink *link = &shard->links.items[i];
        if (peer_is_half_open(peer)) {
            half_open_resend(shard->half_open, peer);
        } else {
            peer_resend_promptly(peer);
        }
        if (link->owner || link->is_arriving) {
            // A client may turn the throttle back on, and it drops frames on purpose.
            peer->packetThrottleDeceleration = 0;
        } else if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            shard->is_crowded = false;
        } else {
            bool is_new = link->connect_id != peer->connectID;
            uint32_t ticks = link->ticks_without_owner = is_new ? 0 : link->ticks_without_owner + 1;
            link->connect_id = peer->connectID;
            bool is_overdue = ticks > HALF_OPEN_TICKS;
            bool is_hurried =
                !is_overdue && to_hurry > 0 && ticks > shard->links.options->crowded_patience_ticks;
            if (is_overdue || is_hurried) {
                half_open_disconnect(shard->half_open, peer);
                link->ticks_without_owner = 0;
                to_hurry -= is_hurried;
            }
        }
    }
}

static bool is_readable(const EnetShard *shard)
{
    return enet_batch_holds(shard->batch, shard->host->socket) ||
           poll(&(struct pollfd){.fd = shard->host->socket, .events = POLLIN}, 1, 0) > 0;
}

// As after a suspend. ENet must not see that, and only the loop's thread may set its clock.
static bool clock_has_leapt(uint32_t since_enet_ms)
{
    return enet_time_get() - since_enet_ms > LEAP_MS;
}

static void take_up(EnetShard *shard)
{
    enet_batch_use(shard->batch);
    enet_pool_use(shard->pool);
}

static void put_down(EnetShard *shard)
{
    enet_batch_send(shard->batch);
    enet_batch_use(NULL);
    enet_pool_use(NULL);
}

// A service stops early at a new peer, and at a datagram that is empty or too large, so its result
// does not say whether the socket is drained.
static void read_socket(EnetShard *shard, ReadingTime time)
{
    ENetHost *host = shard->host;
    size_t assured_services = time.is_tick ? 2 + host->connectedPeers / PEERS_PER_SERVICE : 1;
    uint32_t excusable = time.is_tick ? EXCUSED_SERVICES : 0;
    for (size_t services = 1; !clock_has_leapt(time.began_enet_ms); services++) {
        ENetEvent event;
        if (peers_service(host, &event) > 0) {
            enet_link_take_event(&event);
            bool is_excused = event.type == ENET_EVENT_TYPE_CONNECT && excusable > 0;
            excusable -= is_excused;
            assured_services += is_excused;
        }
        while (enet_host_check_events(host, &event) > 0) {
            enet_link_take_event(&event);
        }
        if (!is_readable(shard) ||
            (services >= assured_services && clock_now_ns() >= time.until_ns)) {
            break;
        }
    }
}

void enet_shard_read(EnetShard *shard, ReadingTime time)
{
    take_up(shard);
    size_t peers = shard->host->connectedPeers;
    read_socket(shard, time);
    if (time.is_tick) {
        shard->is_flooded = shard->datagrams > FLOOD_DATAGRAMS + 4 * peers;
        shard->datagrams = 0;
        police_peers(shard);
    }
    put_down(shard);
}

void enet_shard_flush(EnetShard *shard, uint32_t began_enet_ms)
{
    if (shard->links.due.count == 0) {
        return;
    }
    take_up(shard);
    enet_links_flush(&shard->links);
    if (!clock_has_leapt(began_enet_ms)) {
        enet_host_flush(shard->host);
    }
    put_down(shard);
}

void enet_shard_attend(EnetShard *shard)
{
    enet_links_attend(&shard->links);
}

void enet_shard_admit(EnetShard *shard)
{
    enet_links_admit(&shard->links);
}

ShardStatus enet_shard_status(const EnetShard *shard)
{
    return (ShardStatus){shard->host->connectedPeers, shard->links.due.count,
                         shard->host->serviceTime, shard->is_flooded};
}

bool enet_shard_is_idle(const EnetShard *shard)
{
    for (size_t i = 0; i < shard->host->peerCount; i++) {
        if (shard->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED) {
            return false;
        }
    }
    return true;
}

int enet_shard_socket(const EnetShard *shard)
{
    return shard->host->socket;
}

EnetShard *enet_shard_create(const EnetServerOptions *options, size_t peer_count, Error *error)
{
    ENetHost *host =
        peers_create(peer_count, ENET_LINK_MOST_INCOMING_BYTES, inspect_datagram, error);
    if (!host) {
        return NULL;
    }
    host->serviceTime = enet_time_get();
    EnetShard *shard = MEMORY_NEW(EnetShard);
    *shard = (EnetShard){.host = host,
                         .peer_capacity = peer_count,
                         .batch = enet_batch_create(false),
                         .pool = enet_pool_create(),
                         .half_open = half_open_create(host)};
    enet_links_set_up(&shard->links, options, host->peers, peer_count);
    return shard;
}

void enet_shard_destroy(EnetShard *shard)
{
    take_up(shard);
    for (size_t i = 0; i < shard->host->peerCount; i++) {
        half_open_disconnect(shard->half_open, &shard->host->peers[i]);
    }
    put_down(shard);
    half_open_destroy(shard->half_open);
    enet_host_destroy(shard->host);
    enet_batch_destroy(shard->batch);
    enet_pool_destroy(shard->pool);
    enet_links_free(&shard->links);
    free(shard);
}
