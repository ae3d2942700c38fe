#include "net/enet_link.h"

#include "base/memory.h"

enum {
    HEADER_BYTES = 28, // beyond the MTU less this, ENet quietly sends a packet reliably
    // ENet 1.3.18 would give up after 5 s. The owner's deadline of 10 s should come first.
    SHORTEST_TIMEOUT_MS = 15000,
    MOST_EARLY_COMMANDS = 4096,
    PREFETCH_AHEAD_LINKS = 4,
};

static void forget_packet(ENetPacket *packet)
{
    ((EnetLink *)packet->userData)->queued_bytes -= packet->dataLength;
}

static void request_flush(void *state)
{
    EnetLink *link = state;
    if (!link->is_due) {
        link->is_due = true;
        ARRAY_PUSH(&link->all->due, link);
    }
}

// An owner may speak before it has heard of its loss, when the peer could be another's already.
static void send_message(void *state, Channel channel, const void *bytes, size_t size)
{
    EnetLink *link = state;
    ENetPeer *peer = link->peer;
    bool reliable = channel == CHANNEL_RELIABLE;
    ENetPacket *packet =
        link->takes_messages
            ? enet_packet_create(bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0)
            : NULL;
    if (!packet) {
        return;
    }
    if (reliable) {
        packet->userData = link;
        packet->freeCallback = forget_packet;
        link->queued_bytes += size;
    }
    // The one setting limits both directions.
    peer->host->maximumPacketSize = ENET_HOST_DEFAULT_MAXIMUM_PACKET_SIZE;
    if (enet_peer_send(peer, channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
    peer->host->maximumPacketSize = ENET_LINK_MOST_INCOMING_BYTES;
    request_flush(link);
}

static size_t queued_bytes(void *state)
{
    return ((EnetLink *)state)->queued_bytes;
}

static void close_link(void *state, Refusal reason)
{
    EnetLink *link = state;
    link->owner = NULL;
    link->takes_messages = false;
    enet_peer_disconnect_later(link->peer, reason);
    request_flush(link);
}

static const LinkType ENET_LINK = {"enet",     send_message, queued_bytes,
                                   close_link, NULL,         request_flush};

static void ask_for_attention(EnetLink *link)
{
    if (!link->needs_attention) {
        link->needs_attention = true;
        ARRAY_PUSH(&link->all->attention, link);
    }
}

// One that is arriving has no owner to ask yet, and is charged once it has.
bool enet_link_charge(EnetLink *link, uint32_t commands, Refusal broken)
{
    if (link->is_arriving) {
        EnetEarly *early = &link->early;
        early->commands += commands;
        if (early->broken == REFUSAL_NONE) {
            early->broken = early->commands > MOST_EARLY_COMMANDS ? REFUSAL_FLOODING : broken;
        }
        return early->broken == REFUSAL_NONE;
    }
    bool is_heard = link->all->options->inspect(link->owner, commands, broken);
    if (!is_heard) {
        ask_for_attention(link);
    }
    return is_heard;
}

static void note_arrival(EnetLink *link)
{
    peer_tune(link->peer);
    enet_peer_timeout(link->peer, 0, SHORTEST_TIMEOUT_MS, 0);
    link->ticks_without_owner = 0;
    link->said_goodbye = false;
    link->is_arriving = true;
    ARRAY_PUSH(&link->all->arrivals, link);
}

static void take_packet(EnetLink *link, ENetPacket *packet)
{
    if (link->is_arriving) {
        ARRAY_PUSH(&link->early.packets, packet);
        return;
    }
    if (link->owner &&
        link->all->options->received(link->owner, packet->data, packet->dataLength)) {
        ask_for_attention(link);
    }
    enet_packet_destroy(packet);
}

static void end_arrival(EnetLink *link)
{
    EnetEarly early = link->early;
    link->is_arriving = false;
    link->early = (EnetEarly){0};
    for (uint32_t i = 0; i < early.packets.count; i++) {
        take_packet(link, early.packets.items[i]);
    }
    ARRAY_FREE(&early.packets);
    if (link->owner) {
        enet_link_charge(link, early.commands, early.broken);
    }
}

// One that comes and goes in a single reading is never heard of.
static void note_loss(EnetLink *link)
{
    if (link->owner) {
        ARRAY_PUSH(&link->all->losses, (EnetLoss){link->owner, link->said_goodbye});
    }
    link->owner = NULL;
    link->takes_messages = false;
    link->ticks_without_owner = 0;
    end_arrival(link);
}

void enet_link_take_event(const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        note_arrival(event->peer->data);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(event->peer->data, event->packet);
    } else {
        note_loss(event->peer->data);
    }
}

void enet_links_flush(EnetLinks *links)
{
    EnetLink **due = links->due.items;
    for (uint32_t i = 0; i < links->due.count; i++) {
        if (i + PREFETCH_AHEAD_LINKS < links->due.count) {
            const EnetLink *ahead = due[i + PREFETCH_AHEAD_LINKS];
            memory_prefetch_span(ahead->owner, OWNER_PREFETCH_BYTES);
            memory_prefetch_between(ahead->peer, ahead->peer->unsequencedWindow);
        }
        if (due[i]->owner) {
            links->options->flush(due[i]->owner);
        }
        due[i]->is_due = false;
    }
    links->due.count = 0;
}

static void attend_to_links(EnetLinks *links)
{
    for (uint32_t i = 0; i < links->attention.count; i++) {
        EnetLink *link = links->attention.items[i];
        link->needs_attention = false;
        if (link->owner) {
            links->options->attend(links->options->context, link->owner);
        }
    }
    links->attention.count = 0;
}

void enet_links_attend(EnetLinks *links)
{
    const EnetServerOptions *options = links->options;
    attend_to_links(links);
    for (uint32_t i = 0; i < links->losses.count; i++) {
        EnetLoss loss = links->losses.items[i];
        options->attend(options->context, loss.owner);
        options->closed(options->context, loss.owner, loss.said_goodbye);
    }
    links->losses.count = 0;
}

void enet_links_admit(EnetLinks *links)
{
    const EnetServerOptions *options = links->options;
    for (uint32_t i = 0; i < links->arrivals.count; i++) {
        EnetLink *link = links->arrivals.items[i];
        if (link->is_arriving) {
            link->takes_messages = true;
            link->owner = options->opened(options->context, &ENET_LINK, link,
                                          link->peer->address.host, link->peer->mtu - HEADER_BYTES);
            end_arrival(link);
        }
    }
    links->arrivals.count = 0;
    attend_to_links(links);
}

void enet_links_set_up(EnetLinks *links, const EnetServerOptions *options, ENetPeer *peers,
                       size_t count)
{
    *links = (EnetLinks){.options = options, .items = memory_zeroed(count, sizeof(EnetLink))};
    for (size_t i = 0; i < count; i++) {
        links->items[i] = (EnetLink){.all = links, .peer = &peers[i]};
        peers[i].data = &links->items[i];
    }
}

void enet_links_free(EnetLinks *links)
{
    assert(links->arrivals.count == 0 && links->losses.count == 0);
    ARRAY_FREE(&links->due);
    ARRAY_FREE(&links->attention);
    ARRAY_FREE(&links->arrivals);
    ARRAY_FREE(&links->losses);
    free(links->items);
}
