// Join tokens: JSON Web Tokens (RFC 7519) signed by HS256, by which a game's own back end says who
// gets in, and as whom. It touches no clock.

#pragma once

#include "base/arena.h"
#include "base/limits.h"
#include "secure/proofs.h"

typedef struct ShownToken {
    const char *text;
    // Null from a plain client. In the channel the text has no signature, and the proof stands in.
    const uint8_t *handshake_hash;
    const uint8_t *proof;
    size_t proof_size;
} ShownToken;

// In the arena. Those that the token leaves open are null.
typedef struct Claims {
    const char *subject, *name, *team, *room;
} Claims;

// Returns null, or what is wrong with the token. The time is in seconds since 1970.
const char *token_check(ShownToken token, const char *secret, double now_s, Claims *claims,
                        Arena *arena);
