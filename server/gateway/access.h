// Who may come in to the server at all: the password, and the addresses that are banned.

#pragma once

#include <sodium.h>

#include "base/array.h"
#include "base/units.h"
#include "gateway/address.h"
#include "model/protocol.h"

enum {
    ACCESS_GUESS_BUCKETS = 4096
};

typedef struct Access {
    const char *password; // borrowed; null for none
    ARRAY(Address) bans;
    uint8_t bucket_key[crypto_shorthash_KEYBYTES];
    Tick forgiven_at[ACCESS_GUESS_BUCKETS]; // when a bucket's wrong guesses will all have lapsed
} Access;

void access_set_up(Access *access, const char *password);
void access_free(Access *access);

// Counts an answer to the password's challenge, and says whether it lets the client in.
Refusal access_check_guess(Access *access, Address address, Tick now, bool is_right);

bool access_is_banned(const Access *access, Address address);
void access_set_banned(Access *access, Address address, bool banned);
