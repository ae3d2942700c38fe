// Keeps a server from being aimed at someone else, by datagrams with a forged source.
//
// ENet answers a CONNECT with a VERIFY_CONNECT, and repeats that until it is acknowledged. All that
// the acknowledgement must hold can be guessed. So, as QUIC does (RFC 9000, section 8), a peer that
// is half open gets no more bytes than it sent, and opens only by repeating a random number: the
// sequence number of its VERIFY_CONNECT.
//
// ENet walks all of a host's peers in each service, and gives a newcomer the first that is free. So
// the guard keeps the host's `peerCount` down to those in use, and spare ones cost no time.

#pragma once

#include "net/enet_host.h"

typedef struct HalfOpen HalfOpen;

HalfOpen *half_open_create(ENetHost *host);
// Before the host is destroyed.
void half_open_destroy(HalfOpen *guard);

static inline bool peer_is_half_open(const ENetPeer *peer)
{
    return peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
}

// From the host's `intercept` hook, for each datagram. False if ENet must not see it.
bool half_open_admits(HalfOpen *guard, EnetDatagram datagram);
// Once a tick: takes note of the peers that have been freed.
void half_open_review(HalfOpen *guard);
// For each peer that is half open, once a tick, in place of peer_resend_promptly().
void half_open_resend(HalfOpen *guard, ENetPeer *peer);
// In place of enet_peer_disconnect_now(), for a peer in any state. One that is half open may be
// told only when it is next heard from.
void half_open_disconnect(HalfOpen *guard, ENetPeer *peer);
