// A server's UDP port, as links that move whole messages.

#pragma once

#include "base/error.h"
#include "net/listener.h"
#include "os/log.h"
#include "os/workers.h"

// Addresses are in network order. A link's `owner` is what `opened` returned; null leaves it mute.
typedef struct EnetServerOptions {
    uint32_t max_links, max_per_address;
    uint32_t crowded_patience_ticks; // for a half-open peer, while none is free
    Workers *workers;                // borrowed; may be null
    void *context;

    // On the thread that calls the listener.
    void *(*opened)(void *context, const LinkType *type, void *state, uint32_t address,
                    size_t unreliable_bytes);
    void (*attend)(void *context, void *owner);
    void (*closed)(void *context, void *owner, bool said_goodbye);

    // On the workers, while that thread waits. No two have the same owner at once.
    //
    // Takes a message. True if `attend` should follow.
    bool (*received)(void *owner, const uint8_t *data, size_t size);
    // Sees each datagram before ENet does: its commands, but for acknowledgements, and the limit
    // that it breaks, if any. False to drop it, and then `attend` follows.
    bool (*inspect)(void *owner, uint32_t commands, Refusal broken);
    // Sends what the link's `request_flush` was called for.
    void (*flush)(void *owner);
} EnetServerOptions;

// A port of 0 becomes the one that was chosen. On failure, errno says why it could not bind; or
// it is 0, and the error says what else is wrong.
Listener *enet_server_open(const EnetServerOptions *options, uint32_t address, uint16_t *port,
                           const Log *log, Error *error);
