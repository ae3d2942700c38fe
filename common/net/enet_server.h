// A server's ENet host, as links that move whole messages.

#pragma once

#include "base/error.h"
#include "net/listener.h"
#include "os/log.h"

// Addresses are in network order. A link's `owner` is what `opened` returned; null leaves it mute.
typedef struct EnetServerOptions {
    uint32_t max_links, max_per_address;
    uint32_t crowded_patience_ticks; // for a half-open peer, while none is free
    void *context;
    void *(*opened)(void *context, const LinkType *type, void *state, uint32_t address,
                    size_t unreliable_bytes);
    void (*received)(void *context, void *owner, const uint8_t *data, size_t size);
    void (*closed)(void *context, void *owner, bool said_goodbye);
    // Sees each datagram before ENet does: its commands, but for acknowledgements, and the limit
    // that it breaks, if any. False to drop it.
    bool (*inspect)(void *context, void *owner, uint32_t commands, Refusal broken);
} EnetServerOptions;

// A port of 0 becomes the one that was chosen. On failure, errno says why it could not bind; or
// it is 0, and the error says what else is wrong.
Listener *enet_server_open(const EnetServerOptions *options, uint32_t address, uint16_t *port,
                           const Log *log, Error *error);
