// How a session begins and ends. It sends nothing itself, and knows nothing of the replica.
//
//     Hello              ->
//                        <-  Challenge, if the server has a password
//     Hello with a proof ->
//                        <-  Welcome; or Goodbye, which may come at any point

#pragma once

#include "proto/codec.h"
#include "session/session.h"

typedef enum HandshakeStep {
    HANDSHAKE_SEND_HELLO,
    HANDSHAKE_JOINED,
    HANDSHAKE_ENDED,  // the status says why
    HANDSHAKE_BROKEN, // the message breaks the protocol
} HandshakeStep;

// A hello, and room for what it points to. The session adds its viewpoint.
typedef struct Hello {
    WireHello wire;
    uint8_t proof[PROTOCOL_PROOF_BYTES];
} Hello;

HandshakeStep handshake_begin(const SessionOptions *options, SessionStatus *status, Hello *hello);
// Takes a challenge, a welcome or a goodbye.
HandshakeStep handshake_receive(const SessionOptions *options, SessionStatus *status,
                                const WireServerMessage *message, Hello *hello);
// With no text, the status gets the usual one for the reason.
HandshakeStep handshake_end(SessionStatus *status, Refusal reason, const char *text);
