// Who may come in to the server at all: the limits on guessing the password or a room's code and on
// opening rooms, and the bans.

#pragma once

#include <sodium.h>

#include "base/array.h"
#include "base/units.h"
#include "gateway/address.h"
#include "model/protocol.h"

enum {
    ACCESS_GUESS_BUCKETS = 4096,
    ACCESS_PROVEN_KEYS = 32768, // at least so many of the latest are remembered, and at most twice
};

typedef struct Access {
    const char *password; // borrowed; null for none
    ARRAY(Address) bans;
    ARRAY(char *) banned_identities;
    uint8_t hash_key[crypto_shorthash_KEYBYTES];
    // When a bucket's wrong guesses will all have lapsed.
    Tick client_forgiven_at[ACCESS_GUESS_BUCKETS], address_forgiven_at[ACCESS_GUESS_BUCKETS];
    Tick codes_forgiven_at[ACCESS_GUESS_BUCKETS], openings_forgiven_at[ACCESS_GUESS_BUCKETS];
    IntMap proven, proven_earlier; // the hashes of keys that have proved the password
} Access;

void access_set_up(Access *access, const char *password);
void access_free(Access *access);

// Counts an answer to the password's challenge, and says whether it lets the client in. `key` is
// the client's static key, or null for a plain client.
Refusal access_check_guess(Access *access, Address address, const uint8_t *key, Tick now,
                           bool is_right);

// Counts a room's code that may have been guessed. Once it is false, refuse a right one too.
bool access_allows_code(Access *access, Address address, Tick now, bool is_right);
// Counts a new room, unless it is false.
bool access_allows_opening(Access *access, Address address, Tick now);

bool access_is_banned(const Access *access, Address address);
void access_set_banned(Access *access, Address address, bool banned);
bool access_is_identity_banned(const Access *access, const char *identity);
void access_set_identity_banned(Access *access, const char *identity, bool banned);

// The bans as a checkpoint holds them. Packing appends.
void access_pack_bans(const Access *access, Bytes *packed);
void access_unpack_bans(Access *access, const Bytes *packed);
