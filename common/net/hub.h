// What moves a client's messages: ENet, or anything else that fills in these functions.
//
// One hub holds many links, so that thousands of bots need only a few sockets. A hub and
// its links belong to one thread.

#pragma once

#include "base/error.h"
#include "model/protocol.h"
#include "platform/platform.h"

enum {
    UDP_BUFFER_BYTES = 4 << 20 // to ask for, at either end
};

// Everything inside the datagrams, the hub's own headers and acknowledgements included.
typedef struct LinkBytes {
    uint64_t game_bytes, probe_bytes;
} LinkBytes;

// A transport's end, which moves whole messages. Its owner fills in the callbacks, and keeps it in
// place while it is open.
typedef struct Link {
    void (*opened)(void *owner, double now_s);
    void (*received)(void *owner, const uint8_t *data, size_t size, double now_s);
    // The other end closed it, with a code if it gave one. It needs no closing here.
    void (*closed)(void *owner, uint32_t code);
    // The same for all links of a hub, which may pass it the owners of those that have messages.
    void (*prefetch)(void *const *owners, uint32_t count);
    void *owner;

    void *handle; // the hub's; null unless the link is open or opening
    LinkBytes incoming;
    double heard_s; // when anything last came
    bool has_begun; // a reliable message has come
    bool was_probe; // its owner says so of the last message, for a hub that has no channels
} Link;

typedef struct Hub Hub;

typedef struct HubType {
    // Keeps trying until it is answered or closed; the address and its name, HOST:PORT, must
    // last as long. False if the hub is full.
    bool (*open)(Hub *hub, Link *link, const char *name, const struct sockaddr_in *address);
    void (*send)(Hub *hub, Link *link, Channel channel, const uint8_t *data, size_t size);
    // No callback follows. With a goodbye, reliable messages still on their way go first.
    void (*close)(Hub *hub, Link *link, bool says_goodbye);

    // Makes the callbacks for what has arrived. It never waits.
    void (*receive)(Hub *hub, double now_s);
    // Sends what is waiting. It may make callbacks too.
    void (*flush)(Hub *hub);
    // Whether any goodbye is yet to be delivered.
    bool (*is_closing)(const Hub *hub);
    // Close the links first.
    void (*destroy)(Hub *hub);
} HubType;

struct Hub {
    const HubType *type;
    int socket;            // the UDP socket that its links share; -1 if there is none
    bool has_small_buffer; // the system capped that socket's receive buffer
};

// A link that was dropped with no goodbye still attracts datagrams, so places are reused in turn:
// give room for as many links as will come and go within the server's time-out.
Hub *hub_create_enet(uint32_t capacity, Error *error);
// ENet aborts when it gets no memory. After this it calls the function and fails, in the whole
// process.
void hub_enet_on_no_memory(void (*note)(void));
