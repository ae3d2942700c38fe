// The server's end of what is said before a client is in. It touches no socket or clock.
//
//     client: Hello    server: Challenge    client: Hello, with a proof
//
// The last two are left out if there is no password. Whether the client then gets in is for
// admission to say; until it does, it is told nothing and holds next to no memory.

#pragma once

#include "model/protocol.h"
#include "proto/codec.h"

// Zeroed, it awaits the first message.
typedef struct Handshake {
    bool has_challenged; // then a finished hello holds PROTOCOL_PROOF_BYTES in answer to the nonce
    uint8_t nonce[PROTOCOL_NONCE_BYTES];
} Handshake;

// With neither a refusal nor a hello, the handshake goes on. What it points to is in the arena.
typedef struct Verdict {
    Refusal refusal;
    const char *text;       // null for the refusal's usual one
    const WireHello *hello; // checked
} Verdict;

// Takes one whole message, and appends to `reply` the one that answers it, if any.
Verdict handshake_answer(Handshake *handshake, bool needs_proof, const uint8_t *data, size_t size,
                         Bytes *reply, Arena *arena);
