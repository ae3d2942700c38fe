// A cap on how long ENet waits before it sends something again, for both ends of a connection.
//
// ENet doubles its wait after each loss, from a first guess of up to three round trips. On a slow
// link that loses much, the handful of reliable messages that let a client in then outlast every
// deadline, and a server that starts late is missed. Backing off protects nothing while less than
// one datagram is in flight.

#pragma once

#include <enet/enet.h>
#include <enet/time.h>

enum {
    RESEND_WITHIN_MS = 500
};

// Call for each peer about once a tick.
static inline void resend_promptly(ENetPeer *peer)
{
    ENetList *sent = &peer->sentReliableCommands;
    if (enet_list_empty(sent) || peer->reliableDataInTransit > peer->mtu) {
        return;
    }
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > RESEND_WITHIN_MS) {
            command->roundTripTimeout = RESEND_WITHIN_MS;
        }
        enet_uint32 due = command->sentTime + command->roundTripTimeout;
        if (ENET_TIME_LESS(due, peer->nextTimeout)) {
            peer->nextTimeout = due;
        }
    }
}
