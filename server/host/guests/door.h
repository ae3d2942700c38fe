// Who may come in at all: the password, and the addresses that are banned.

#pragma once

#include <sodium.h>

#include "host/address.h"
#include "replication/replication.h"

enum {
    DOOR_GUESS_BUCKETS = 4096
};

typedef struct Door {
    const char *password; // borrowed; null for none
    ARRAY(Address) bans;
    uint8_t bucket_key[crypto_shorthash_KEYBYTES];
    Tick forgiven_at[DOOR_GUESS_BUCKETS]; // when a bucket's wrong guesses will all have lapsed
} Door;

void door_set_up(Door *door, const char *password);
void door_free(Door *door);

// True to let the greeting through. Otherwise the admission now holds a challenge or a refusal.
bool door_check(Door *door, Address address, Tick now, const Greeting *greeting,
                Admission *admission);

bool door_is_banned(const Door *door, Address address);
void door_set_banned(Door *door, Address address, bool banned);
