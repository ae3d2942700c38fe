// What the gateway needs from a transport. A listener moves whole messages and knows nothing of
// ticks or players; it reports arrivals, messages and losses to the gateway (gateway.h).

#pragma once

#include "base/units.h"
#include "gateway/address.h"
#include "net/listener.h"

enum {
    // How long one who is not in may hold a place once places have run out, so that those who
    // connect and say nothing cannot keep the others out.
    CROWDED_PATIENCE_TICKS = TICKS_PER_SECOND / 2
};

typedef struct Link {
    const LinkType *type;
    void *state;
    Address address;
    uint32_t largest_unreliable_bytes;
    uint32_t budget_bytes_per_s; // 0 for the usual
    bool has_tls;                // a trusted proxy says that it encrypts the way to the client
    bool is_proxied;             // by any proxy that shows itself, trusted or not
    // Whose share of connections and rooms it uses. That is its address, unless a proxy on loopback
    // names another, which may be false. The gateway sets it for a link that is not proxied.
    Address visitor;
} Link;
