// The server's end of what is said before a client is in. It touches no socket or clock.
//
//     Noise: e            ->
//                         <-  Noise: e, ee, s, es
//     Noise: s, se        ->                          all is sealed from here on
//     Hello               ->
//                         <-  Challenge               if there is a password
//     Hello, with a proof ->
//
// A plain client begins at its Hello. Whether the client then gets in is for admission to say;
// until it does, it is told nothing and holds next to no memory.

#pragma once

#include "gateway/token.h"
#include "model/protocol.h"
#include "proto/codec.h"
#include "secure/cpace.h"
#include "secure/sealer.h"

typedef enum HandshakeStage {
    AWAITS_FIRST_MESSAGE,
    AWAITS_STATIC_KEY,
    AWAITS_HELLO,
    AWAITS_PROOF,
} HandshakeStage;

// Zeroed, it awaits the first message.
typedef struct Handshake {
    bool is_sealed; // then the caller passes every message through the sealer
    Sealer sealer;
    HandshakeStage stage;
    Noise noise; // once it is sealed, its `remote_static` is the client's key
    Cpace cpace;
    uint8_t nonce[PROTOCOL_NONCE_BYTES]; // a plain client's challenge
} Handshake;

// All that an answer depends on, besides what the client has said.
typedef struct HandshakeSetting {
    const KeyPair *key;
    const char *password, *token_secret; // either may be null
    bool allows_plain;
    double unix_time_s;
    uint8_t random[NOISE_KEY_BYTES]; // fresh for each message
} HandshakeSetting;

// With neither a refusal nor a hello, the handshake goes on. What it points to is in the arena.
typedef struct Verdict {
    Refusal refusal;
    const char *text;       // null for the refusal's usual one
    const WireHello *hello; // checked, and with the name and team that a token fixes
    bool has_password;      // the hello proves it, if the server has one
    const char *subject;    // the token's; null with no token
    const char *room;       // the one that a token fixes, or null
    bool fixes_team;        // the token does, to the one in the greeting
    uint32_t work;          // what it took, in multiplications on the curve or their like
} Verdict;

// Takes one whole message, opened, and appends to `reply` the one that answers it, if any.
Verdict handshake_answer(Handshake *handshake, const HandshakeSetting *setting, const uint8_t *data,
                         size_t size, Bytes *reply, Arena *arena);
