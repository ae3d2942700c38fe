// What both ends do to an ENet host: depart from its defaults, and look into its datagrams.

#pragma once

#include <assert.h>
#include <enet/enet.h>
#include <enet/time.h>
#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "model/protocol.h"

enum {
    PEER_RESEND_WITHIN_MS = 500,
    // Frames and inputs already show that the other end is there. At ENet's usual 500 ms, pings and
    // their answers would be an eighth of all datagrams.
    PEER_PING_EVERY_MS = 2000,
};

static inline ENetHost *peers_create(size_t count, size_t most_bytes,
                                     ENetInterceptCallback intercept, Error *error)
{
    ENetHost *host = enet_initialize() ? NULL : enet_host_create(NULL, count, CHANNEL_COUNT, 0, 0);
    if (!host) {
        error_set(error, "cannot open a UDP socket: %s", strerror(errno));
        return NULL;
    }
    host->intercept = intercept;
    host->maximumPacketSize = host->maximumWaitingData = most_bytes;
    return host;
}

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

// Walks the commands in one of ENet's datagrams, for an `intercept` hook, which sees it before ENet
// has checked anything.
typedef struct EnetDatagram {
    const ENetPeer *peer; // null unless it comes from where the peer that it names is
    const uint8_t *at;    // the next command
    size_t left;
} EnetDatagram;

static inline uint16_t datagram_read_u16(const uint8_t *data)
{
    return (uint16_t)(data[0] << 8 | data[1]);
}

// The one that the host has just received.
static inline EnetDatagram datagram_open(const ENetHost *host)
{
    size_t size = host->receivedDataLength;
    if (size < sizeof(ENetProtocolHeader)) {
        return (EnetDatagram){0};
    }
    uint16_t first = datagram_read_u16(host->receivedData);
    size_t header = first & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? 4 : 2;
    size_t id = first & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    const ENetPeer *peer = id < host->peerCount ? &host->peers[id] : NULL;
    int is_theirs = peer && peer->address.host == host->receivedAddress.host &&
                    peer->address.port == host->receivedAddress.port;
    return (EnetDatagram){is_theirs ? peer : NULL, host->receivedData + header, size - header};
}

static inline int command_kind(const ENetProtocol *command)
{
    return command->header.command & ENET_PROTOCOL_COMMAND_MASK;
}

static_assert(offsetof(ENetProtocolSendReliable, dataLength) + 2 ==
                      sizeof(ENetProtocolSendReliable) &&
                  offsetof(ENetProtocolSendUnreliable, dataLength) + 2 ==
                      sizeof(ENetProtocolSendUnreliable) &&
                  offsetof(ENetProtocolSendUnsequenced, dataLength) + 2 ==
                      sizeof(ENetProtocolSendUnsequenced),
              "these commands end with their length");

// Steps over the next command and what it carries. Null at the end, and at one that is cut off or
// unknown, where ENet stops too.
static inline const ENetProtocol *datagram_next(EnetDatagram *datagram)
{
    const uint8_t *data = datagram->at;
    int kind = datagram->left > 0 ? data[0] & ENET_PROTOCOL_COMMAND_MASK : 0;
    size_t size = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
    if (size == 0 || size > datagram->left) {
        return NULL;
    }
    switch (kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        size += datagram_read_u16(data + size - sizeof(uint16_t));
        break;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        size += datagram_read_u16(data + offsetof(ENetProtocolSendFragment, dataLength));
        break;
    default:
        break;
    }
    if (size > datagram->left) {
        return NULL;
    }
    datagram->at += size;
    datagram->left -= size;
    return (const ENetProtocol *)data;
}
