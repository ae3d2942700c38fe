#include "net/enet_half_open.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    VERIFY_BYTES = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolVerifyConnect),
    DISCONNECT_BYTES = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolDisconnect),
    NEVER_MS = 3600 * 1000, // far longer than a peer may stay half open
};
static_assert(sizeof(ENetProtocolConnect) >= VERIFY_BYTES, "a CONNECT pays for its first answer");

struct HalfOpen {
    ENetHost *host;
    size_t *credit_bytes; // for each peer: received, and not yet spent on answers
};

HalfOpen *half_open_create(ENetHost *host)
{
    HalfOpen *guard = MEMORY_NEW(HalfOpen);
    *guard = (HalfOpen){host, memory_zeroed(host->peerCount, sizeof(size_t))};
    return guard;
}

void half_open_destroy(HalfOpen *guard)
{
    free(guard->credit_bytes);
    free(guard);
}

static size_t *credit_of(HalfOpen *guard, const ENetPeer *peer)
{
    return &guard->credit_bytes[peer - guard->host->peers];
}

// ENet will give a new connection the first free peer, and ignore a CONNECT that is repeated.
static void expect_connect(HalfOpen *guard, const ENetProtocolConnect *connect)
{
    ENetHost *host = guard->host;
    ENetPeer *first_free = NULL;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            first_free = first_free ? first_free : peer;
        } else if (peer->connectID == connect->connectID &&
                   peer->address.host == host->receivedAddress.host &&
                   peer->address.port == host->receivedAddress.port) {
            *credit_of(guard, peer) += host->receivedDataLength;
            return;
        }
    }
    if (first_free) {
        first_free->outgoingReliableSequenceNumber = (uint16_t)arc4random();
        *credit_of(guard, first_free) = host->receivedDataLength - VERIFY_BYTES;
    }
}

bool half_open_admits(HalfOpen *guard, EnetDatagram datagram)
{
    const ENetProtocol *command = datagram_next(&datagram);
    if (!datagram.peer) {
        bool is_connect = command && command_kind(command) == ENET_PROTOCOL_COMMAND_CONNECT;
        if (is_connect) {
            expect_connect(guard, &command->connect);
        }
        return is_connect;
    }
    assert(peer_is_half_open(datagram.peer));
    *credit_of(guard, datagram.peer) += guard->host->receivedDataLength;
    while (command && command_kind(command) != ENET_PROTOCOL_COMMAND_ACKNOWLEDGE) {
        command = datagram_next(&datagram);
    }
    // A wrong number is a guess, and each connection gets one.
    if (command && ENET_NET_TO_HOST_16(command->acknowledge.receivedReliableSequenceNumber) !=
                       datagram.peer->outgoingReliableSequenceNumber) {
        enet_peer_reset(&guard->host->peers[datagram.peer->incomingPeerID]);
        return false;
    }
    return true;
}

void half_open_resend(HalfOpen *guard, ENetPeer *peer)
{
    assert(peer_is_half_open(peer));
    if (enet_list_empty(&peer->sentReliableCommands)) {
        return; // the answer has yet to leave
    }
    ENetOutgoingCommand *verify = enet_list_front(&peer->sentReliableCommands);
    bool is_paid_for = *credit_of(guard, peer) >= VERIFY_BYTES;
    *credit_of(guard, peer) -= is_paid_for ? VERIFY_BYTES : 0;
    verify->roundTripTimeout = is_paid_for ? 0 : NEVER_MS;
    peer->nextTimeout = verify->sentTime + verify->roundTripTimeout;
}

void half_open_disconnect(HalfOpen *guard, ENetPeer *peer)
{
    if (peer_is_half_open(peer) && *credit_of(guard, peer) < DISCONNECT_BYTES) {
        enet_peer_reset(peer);
    } else {
        enet_peer_disconnect_now(peer, peer->eventData);
    }
}
