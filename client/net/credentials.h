// What a player is given to join with, besides an address and a password: a room's code, a join
// token, and the key of the only server to accept. All may come in a link, as
// http://HOST:PORT/?room=...#token=...&key=...

#pragma once

#include "base/error.h"
#include "model/protocol.h"
#include "os/flags.h"
#include "secure/noise.h"

enum {
    LIMIT_TOKEN_BYTES = 900, // so that a hello with all else at its longest still fits a message
    CREDENTIAL_FLAGS = 4,    // with the row that ends the table
};

// As they were typed. Any may be null.
typedef struct CredentialTexts {
    const char *token, *server_key, *room;
} CredentialTexts;

// Zeroed, there are none.
typedef struct Credentials {
    bool has_server_key;
    uint8_t server_key[NOISE_KEY_BYTES];
    char token[LIMIT_TOKEN_BYTES + 1];
    char room[PROTOCOL_ROOM_CODE_BYTES + 1];
} Credentials;

// Fills a table with --token, --server-key and --room.
void credentials_flags(CredentialTexts *texts, Flag flags[CREDENTIAL_FLAGS]);

// The texts come before what the address has. A failure is bad input, and never repeats a token.
bool credentials_read(CredentialTexts texts, const char *address, Credentials *credentials,
                      Error *error);
