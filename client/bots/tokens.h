// Join tokens for a server that wants them. A token says who a player is, so each bot needs its
// own: from a file, or signed here with the server's secret.

#pragma once

#include "base/arena.h"
#include "client_net/credentials.h"

// Zeroed, there are none. Once made it never changes, so any thread may use it.
typedef struct Tokens {
    ARRAY(const char *) listed;
    const char *secret; // borrowed
    uint32_t run;       // tells these bots from those of another process
    Arena arena;
} Tokens;

// One on each line. A failure is bad input, and never repeats a token.
bool tokens_read(Tokens *tokens, const char *path, Error *error);
void tokens_use_secret(Tokens *tokens, const char *secret);
void tokens_free(Tokens *tokens);

// Gives the credentials that bot's token, if there are any tokens. Bots count from 0.
void tokens_give(const Tokens *tokens, uint32_t index, Credentials *credentials);
