// Where both ends of a connection depart from ENet's defaults.

#pragma once

#include <enet/enet.h>
#include <enet/time.h>

enum {
    PEER_RESEND_WITHIN_MS = 500,
    // Frames and inputs already show that the other end is there. At ENet's usual 500 ms, pings and
    // their answers would be an eighth of all datagrams.
    PEER_PING_EVERY_MS = 2000,
};

// Call once it has connected.
static inline void peer_tune(ENetPeer *peer)
{
    // With no deceleration ENet never throws unreliable messages away on purpose.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    enet_peer_ping_interval(peer, PEER_PING_EVERY_MS);
}

// In place of enet_host_service(), with no waiting.
//
// Whenever a peer comes or goes, ENet reliably tells all the others that bandwidth is still
// unlimited. On a slow link one such message is then always on its way, and a goodbye, which waits
// for the last of them, is never said.
static inline int peers_service(ENetHost *host, ENetEvent *event)
{
    host->recalculateBandwidthLimits = 0;
    return enet_host_service(host, event, 0);
}

// Call for each peer about once a tick.
//
// ENet doubles its wait after each loss, from a first guess of up to three round trips. On a slow
// link that loses much, the handful of reliable messages that let a client in then outlast every
// deadline, and a server that starts late is missed. Backing off protects nothing while less than
// one datagram is in flight.
static inline void peer_resend_promptly(ENetPeer *peer)
{
    ENetList *sent = &peer->sentReliableCommands;
    if (enet_list_empty(sent) || peer->reliableDataInTransit > peer->mtu) {
        return;
    }
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > PEER_RESEND_WITHIN_MS) {
            command->roundTripTimeout = PEER_RESEND_WITHIN_MS;
        }
        enet_uint32 due = command->sentTime + command->roundTripTimeout;
        if (ENET_TIME_LESS(due, peer->nextTimeout)) {
            peer->nextTimeout = due;
        }
    }
}
