// A hub of one link, whose messages the host carries: out through on_send, in by drover_feed().

#pragma once

#include "net/hub.h"

typedef struct Carrier {
    Hub hub;
    void (*send)(void *context, Channel channel, const uint8_t *data, size_t size);
    void *context;
    Link *link; // null while it is closed
    bool is_new;
} Carrier;

// It has nothing to free.
Carrier carrier_create(void (*send)(void *, Channel, const uint8_t *, size_t), void *context);
// Tells a new link that it is open, and then hands it the message, unless that is null.
void carrier_deliver(Carrier *carrier, const uint8_t *data, size_t size, double now_s);
