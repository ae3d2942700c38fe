// The peers of one ENet host, as links that have owners.
//
// A worker takes the host's events, but only the loop's thread may give a link an owner, or tell
// an owner of its loss. So those wait in lists, as does what a newcomer says in the meantime.

#pragma once

#include "base/array.h"
#include "net/enet_host.h"
#include "net/enet_server.h"

enum {
    // Well above the limit on a client's message, so that breaking that gets a named refusal.
    ENET_LINK_MOST_INCOMING_BYTES = 16 << 10,
};

typedef struct EnetLinks EnetLinks;

// What has come on a link while it is arriving.
typedef struct EnetEarly {
    ARRAY(ENetPacket *) packets;
    uint32_t commands;
    Refusal broken;
} EnetEarly;

// What ENetPeer.data points to, for as long as the host lives.
typedef struct EnetLink {
    EnetLinks *all;
    ENetPeer *peer;
    void *owner; // null while it is opening or closing
    size_t queued_bytes;
    uint32_t ticks_without_owner, connect_id; // the first is of the connection that has the second
    bool said_goodbye;                        // ENet reports a time-out just as it does a goodbye
    bool is_arriving;                         // it has connected, and the loop has yet to hear
    bool takes_messages;
    bool needs_attention, is_due; // it is in those lists
    EnetEarly early;
} EnetLink;

typedef struct EnetLoss {
    void *owner;
    bool said_goodbye;
} EnetLoss;

struct EnetLinks {
    const EnetServerOptions *options;
    EnetLink *items; // one for each peer
    ARRAY(EnetLink *) due;

    // For the loop.
    ARRAY(EnetLink *) attention, arrivals;
    ARRAY(EnetLoss) losses;
};

// The options and the peers are borrowed, and `links` must stay where it is.
void enet_links_set_up(EnetLinks *links, const EnetServerOptions *options, ENetPeer *peers,
                       size_t count);
// Only after the host, whose packets refer to the links.
void enet_links_free(EnetLinks *links);

// These three on the thread that is serving the host.
void enet_link_take_event(const ENetEvent *event);
// Shows a datagram to the owner's `inspect`. False to drop it.
bool enet_link_charge(EnetLink *link, uint32_t commands, Refusal broken);
// Asks the owners that are due for their messages.
void enet_links_flush(EnetLinks *links);

// These two on the loop's thread, as enet_shard.h describes.
void enet_links_attend(EnetLinks *links);
void enet_links_admit(EnetLinks *links);
