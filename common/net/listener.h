// A server's end of a transport: its links, which move whole messages, and what serves them.

#pragma once

#include "model/protocol.h"

// What can be done with one link. `state` is the listener's own. All is called on the loop's
// thread, but for `send` while the listener itself is asking the link's owner for its messages.
typedef struct LinkType {
    const char *name;
    // The listener keeps a copy.
    void (*send)(void *state, Channel channel, const void *bytes, size_t size);
    // Reliable bytes that the other end has not yet taken.
    size_t (*queued_bytes)(void *state);
    // Delivers what is queued, if that is quick, and hangs up. No callback follows.
    void (*close)(void *state, Refusal reason);
    // Null unless frames would wait in line on this link. True while they would.
    bool (*is_behind)(void *state);
    // The owner has messages, which the next flush asks for on one of the workers. Null if it
    // should send them at once.
    void (*request_flush)(void *state);
} LinkType;

enum {
    // With fewer links to serve than this, waking a worker costs more than its help is worth.
    LINKS_WORTH_SHARING = 128,
    // So much of a link's owner is needed for each message.
    OWNER_PREFETCH_BYTES = 320,
};

// The first member of each listener's own struct.
typedef struct Listener Listener;
struct Listener {
    // Passes on what has come in. Called before each step.
    void (*receive)(Listener *listener);
    // Puts what was sent on the wire.
    void (*flush)(Listener *listener);
    // Whether every link has finished closing.
    bool (*is_idle)(const Listener *listener);
    void (*destroy)(Listener *listener);

    // While it says that it is flooded, this is called between ticks too, and is brief.
    void (*read_ahead)(Listener *listener);
    bool is_flooded;
};
