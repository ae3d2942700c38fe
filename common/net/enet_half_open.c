#include "net/enet_half_open.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"

enum {
    VERIFY_BYTES = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolVerifyConnect),
    // A goodbye is not acknowledged, so its header has no time.
    DISCONNECT_BYTES = sizeof(uint16_t) + sizeof(ENetProtocolDisconnect),
    NEVER_MS = 3600 * 1000, // far longer than a peer may stay half open
    // A place is lost at most twice a second, so these last for a round trip of 2 s.
    GOODBYES_PER_PLACE = 4,
};
static_assert(sizeof(ENetProtocolConnect) >= VERIFY_BYTES, "a CONNECT pays for its first answer");

// One that is owed to a peer that lost its place, and had not paid for being told so.
typedef struct Goodbye {
    ENetAddress address;       // its port is 0 if none is owed
    uint16_t our_id, their_id; // each with its session, as in a datagram's header
} Goodbye;

typedef struct Place {
    size_t credit_bytes;              // received, and not yet spent on answers
    Goodbye owed[GOODBYES_PER_PLACE]; // the newest first
} Place;

struct HalfOpen {
    ENetHost *host;
    size_t capacity; // the peers that the host was created with
    Place *places;   // one for each
    // The ids of the connections that have them, or last had them. A flood of CONNECTs is matched
    // against these, which lie side by side, and not against the peers.
    wchar_t *connect_ids;
    bool is_full; // since the last review, no peer was found free
};

HalfOpen *half_open_create(ENetHost *host)
{
    HalfOpen *guard = MEMORY_NEW(HalfOpen);
    *guard = (HalfOpen){.host = host,
                        .capacity = host->peerCount,
                        .places = memory_zeroed(host->peerCount, sizeof(Place)),
                        .connect_ids = memory_zeroed(host->peerCount, sizeof(wchar_t))};
    host->peerCount = 1;
    return guard;
}

void half_open_destroy(HalfOpen *guard)
{
    guard->host->peerCount = guard->capacity;
    free(guard->places);
    free(guard->connect_ids);
    free(guard);
}

static uint16_t id_with_session(uint16_t id, uint8_t session)
{
    return (uint16_t)(id | session << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
}

// Whom the datagram that has just come is for.
static uint16_t received_id(const ENetHost *host)
{
    return datagram_read_u16(host->receivedData) & ~ENET_PROTOCOL_HEADER_FLAG_MASK;
}

static size_t *credit_of(HalfOpen *guard, const ENetPeer *peer)
{
    return &guard->places[peer - guard->host->peers].credit_bytes;
}

static bool is_free(const ENetPeer *peer)
{
    return peer->state == ENET_PEER_STATE_DISCONNECTED;
}

// The peer whose CONNECT has just come once more, or null.
static const ENetPeer *find_repeater(const HalfOpen *guard, uint32_t connect_id)
{
    const ENetHost *host = guard->host;
    static_assert(sizeof(wchar_t) == sizeof connect_id, "wmemchr() is a fast search for an id");
    const wchar_t *first = guard->connect_ids, *end = first + host->peerCount;
    for (const wchar_t *at = first; (at = wmemchr(at, (wchar_t)connect_id, end - at)); at++) {
        const ENetPeer *peer = &host->peers[at - first];
        if (!is_free(peer) && peer->address.host == host->receivedAddress.host &&
            peer->address.port == host->receivedAddress.port) {
            return peer;
        }
    }
    return NULL;
}

// The one that ENet will give a new connection, or null.
static ENetPeer *find_first_free(HalfOpen *guard)
{
    ENetHost *host = guard->host;
    for (size_t i = 0; !guard->is_full && i < guard->capacity; i++) {
        if (is_free(&host->peers[i])) {
            host->peerCount = i < host->peerCount ? host->peerCount : i + 1;
            return &host->peers[i];
        }
    }
    guard->is_full = true;
    return NULL;
}

// False if ENet would only walk all its peers, and ignore it.
static bool expect_connect(HalfOpen *guard, const ENetProtocolConnect *connect)
{
    ENetHost *host = guard->host;
    const ENetPeer *repeater = find_repeater(guard, connect->connectID);
    if (repeater) {
        *credit_of(guard, repeater) += host->receivedDataLength;
        return false;
    }
    ENetPeer *peer = find_first_free(guard);
    if (peer) {
        peer->outgoingReliableSequenceNumber = (uint16_t)arc4random();
        *credit_of(guard, peer) = host->receivedDataLength - VERIFY_BYTES;
        guard->connect_ids[peer - host->peers] = (wchar_t)connect->connectID;
    }
    return peer != NULL;
}

// A client that is far away takes itself for connected, and would wait in vain for an answer. What
// it has just sent pays for the goodbye, and it can then ask for another place.
static void say_owed_goodbye(HalfOpen *guard)
{
    ENetHost *host = guard->host;
    size_t place = received_id(host) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    for (int i = 0; place < guard->capacity && i < GOODBYES_PER_PLACE; i++) {
        Goodbye *owed = &guard->places[place].owed[i];
        if (owed->our_id == received_id(host) && owed->address.port != 0 &&
            owed->address.port == host->receivedAddress.port &&
            owed->address.host == host->receivedAddress.host) {
            uint16_t header = ENET_HOST_TO_NET_16(owed->their_id);
            ENetProtocolDisconnect command = {
                .header = {.command = ENET_PROTOCOL_COMMAND_DISCONNECT |
                                      ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
                           .channelID = 0xFF}};
            ENetBuffer parts[] = {{.data = &header, .dataLength = sizeof header},
                                  {.data = &command, .dataLength = sizeof command}};
            enet_socket_send(host->socket, &owed->address, parts, 2);
            *owed = (Goodbye){0};
            return;
        }
    }
}

// One socket may hold many connections, so the address alone does not tell a place's tenants apart.
static bool is_of_present_tenant(const ENetHost *host, const ENetPeer *peer)
{
    return peer && peer->state != ENET_PEER_STATE_DISCONNECTED &&
           received_id(host) == id_with_session(peer->incomingPeerID, peer->incomingSessionID);
}

static bool admits_stranger(HalfOpen *guard, EnetDatagram datagram)
{
    const ENetProtocol *command = datagram_next(&datagram);
    if (command && command_kind(command) == ENET_PROTOCOL_COMMAND_CONNECT) {
        return expect_connect(guard, &command->connect);
    }
    if (command && guard->host->receivedDataLength >= DISCONNECT_BYTES) {
        say_owed_goodbye(guard);
    }
    return false;
}

bool half_open_admits(HalfOpen *guard, EnetDatagram datagram)
{
    if (!is_of_present_tenant(guard->host, datagram.peer)) {
        return admits_stranger(guard, datagram);
    }
    if (!peer_is_half_open(datagram.peer)) {
        return true;
    }
    const ENetProtocol *command = datagram_next(&datagram);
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

void half_open_review(HalfOpen *guard)
{
    ENetHost *host = guard->host;
    while (host->peerCount > 1 && is_free(&host->peers[host->peerCount - 1])) {
        host->peerCount--;
    }
    guard->is_full = false;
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
        Goodbye *owed = guard->places[peer->incomingPeerID].owed;
        memmove(owed + 1, owed, (GOODBYES_PER_PLACE - 1) * sizeof *owed);
        *owed =
            (Goodbye){peer->address, id_with_session(peer->incomingPeerID, peer->incomingSessionID),
                      id_with_session(peer->outgoingPeerID, peer->outgoingSessionID)};
        enet_peer_reset(peer);
    } else {
        enet_peer_disconnect_now(peer, peer->eventData);
    }
}
