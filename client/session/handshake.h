// How a session begins and ends. It sends nothing itself, and knows nothing of the replica.
//
//     Noise: e           ->
//                        <-  Noise: e, ee, s, es
//     Noise: s, se       ->  all is sealed from here on
//     Hello              ->
//                        <-  Challenge, if the server has a password
//     Hello with a proof ->
//                        <-  Welcome; or Goodbye, which may come at any point
//
// A session with no keys begins at its Hello.

#pragma once

#include "proto/codec.h"
#include "secure/cpace.h"
#include "secure/proofs.h"
#include "secure/sealer.h"
#include "session/session.h"

typedef enum HandshakeStep {
    HANDSHAKE_SEND_NOISE,
    HANDSHAKE_SEND_NOISE_AND_HELLO, // and take the sealer between the two
    HANDSHAKE_SEND_HELLO,
    HANDSHAKE_JOINED,
    HANDSHAKE_ENDED,  // the status says why
    HANDSHAKE_BROKEN, // the message breaks the protocol
} HandshakeStep;

typedef struct Handshake {
    bool is_encrypted, expects_key, was_challenged;
    uint8_t expected_key[NOISE_KEY_BYTES];
    uint8_t cpace_random[CPACE_SCALAR_BYTES];
    Noise noise;
    Cpace cpace;
} Handshake;

// What a step asks to have sent, and room for what that points to. The session adds its viewpoint.
typedef struct Greeting {
    uint8_t noise[NOISE_MOST_OVERHEAD_BYTES];
    size_t noise_size;
    WireHello hello;
    WireOpenRoom open;
    uint8_t proof[PROTOCOL_PROOF_BYTES], token_proof[HMAC_BYTES];
    char token[LIMIT_CLIENT_MESSAGE_BYTES];
} Greeting;

HandshakeStep handshake_begin(Handshake *handshake, const SessionOptions *options,
                              SessionStatus *status, Greeting *greeting);
// Until it is over, the server's messages are not sealed, and all are for handshake_receive().
bool handshake_is_in_noise(const Handshake *handshake);
// After that, it takes Noise's message, a challenge, a welcome or a goodbye.
HandshakeStep handshake_receive(Handshake *handshake, const SessionOptions *options,
                                SessionStatus *status, const WireServerMessage *message,
                                Greeting *greeting);
// With no text, the status gets the usual one for the reason.
HandshakeStep handshake_end(SessionStatus *status, Refusal reason, const char *text);
