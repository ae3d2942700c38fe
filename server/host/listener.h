// What the host needs from a transport. A listener moves whole messages and knows nothing of ticks
// or players; it reports arrivals, messages and losses to the guests (guests.h).

#pragma once

#include <stddef.h>

#include "common/protocol.h"
#include "common/units.h"
#include "host/address.h"

enum {
    // How long one who is not in may hold a place once places have run out, so that those who
    // connect and say nothing cannot keep the others out.
    CROWDED_PATIENCE_TICKS = TICKS_PER_SECOND / 2
};

// What can be done with one connection. `peer` is the listener's own.
typedef struct LinkType {
    const char *name;
    // The listener keeps a copy.
    void (*send)(void *peer, Channel channel, const void *bytes, size_t size);
    // Reliable bytes that the other end has not yet taken.
    size_t (*queued_bytes)(void *peer);
    // Delivers what is queued, if that is quick, and hangs up. The guests hear no more of the peer.
    void (*close)(void *peer, Refusal reason);
    // Null unless frames would wait in line on this link. True while they would.
    bool (*is_behind)(void *peer);
} LinkType;

typedef struct Link {
    const LinkType *type;
    void *peer;
    Address address;
    uint32_t largest_unreliable_bytes;
} Link;

// The first member of each listener's own struct.
typedef struct Listener Listener;
struct Listener {
    // Passes on what has come in. Called before each step.
    void (*receive)(Listener *listener);
    // Puts what was sent on the wire.
    void (*flush)(Listener *listener);
    // Whether every connection has finished closing.
    bool (*is_idle)(const Listener *listener);
    void (*destroy)(Listener *listener);

    // While it says that it is flooded, this is called between ticks too, and is brief.
    void (*read_ahead)(Listener *listener);
    bool is_flooded;
};
