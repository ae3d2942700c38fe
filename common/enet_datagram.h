// Walks the commands in one of ENet's datagrams, for an `intercept` hook, which sees it before ENet
// has checked anything.

#pragma once

#include <enet/enet.h>
#include <stddef.h>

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
