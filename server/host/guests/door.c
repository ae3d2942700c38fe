// The password never crosses the wire: a client proves that it has it by keying an HMAC of a nonce
// that was made for its connection alone, so an answer that is overheard is good for nothing else.
//
// Wrong guesses are counted in a table of fixed size, so no number of addresses can fill memory or
// push out their own record. The table's hash has a secret key, so nobody can choose whom they
// share a bucket with.

#include "host/guests/door.h"

enum {
    FREE_GUESSES = 5,
    TICKS_PER_GUESS = 10 * TICKS_PER_SECOND,
};

void door_set_up(Door *door, const char *password)
{
    *door = (Door){.password = password};
    crypto_shorthash_keygen(door->bucket_key);
}

void door_free(Door *door)
{
    ARRAY_FREE(&door->bans);
}

static Tick *bucket_of(Door *door, Address address)
{
    uint64_t key = address_key(address);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)&key, sizeof key, door->bucket_key);
    return &door->forgiven_at[hash % DOOR_GUESS_BUCKETS];
}

static bool is_proof(const Door *door, const Greeting *greeting)
{
    crypto_auth_hmacsha256_state hmac;
    uint8_t expected[PROTOCOL_PROOF_BYTES];
    crypto_auth_hmacsha256_init(&hmac, (const uint8_t *)door->password, strlen(door->password));
    crypto_auth_hmacsha256_update(&hmac, greeting->nonce, PROTOCOL_NONCE_BYTES);
    crypto_auth_hmacsha256_final(&hmac, expected);
    return sodium_memcmp(expected, greeting->proof, sizeof expected) == 0;
}

// Once the guesses are spent even the right answer is refused, or the limit would hide nothing.
static Refusal judge_answer(Door *door, Address address, Tick now, const Greeting *greeting)
{
    if (!greeting->proof) {
        return REFUSAL_PASSWORD_NEEDED;
    }
    Tick *forgiven_at = bucket_of(door, address);
    if (*forgiven_at > now + (FREE_GUESSES - 1) * TICKS_PER_GUESS) {
        return REFUSAL_TOO_MANY_GUESSES;
    }
    if (is_proof(door, greeting)) {
        return REFUSAL_NONE;
    }
    *forgiven_at = (*forgiven_at > now ? *forgiven_at : now) + TICKS_PER_GUESS;
    return REFUSAL_WRONG_PASSWORD;
}

bool door_check(Door *door, Address address, Tick now, const Greeting *greeting,
                Admission *admission)
{
    if (!door->password) {
        return true;
    }
    // Other refusals wait too: they would tell a stranger the teams, and how full the server is.
    if (!greeting->nonce) {
        *admission = (Admission){.challenge = true};
        randombytes_buf(admission->nonce, sizeof admission->nonce);
        return false;
    }
    Refusal refusal = judge_answer(door, address, now, greeting);
    if (refusal != REFUSAL_NONE) {
        admission->refusal = refusal;
    }
    return refusal == REFUSAL_NONE;
}

static uint32_t find_ban(const Door *door, Address address)
{
    uint32_t at = 0;
    while (at < door->bans.count && address_key(door->bans.items[at]) != address_key(address)) {
        at++;
    }
    return at;
}

bool door_is_banned(const Door *door, Address address)
{
    return find_ban(door, address) < door->bans.count;
}

void door_set_banned(Door *door, Address address, bool banned)
{
    uint32_t at = find_ban(door, address);
    if (banned && at == door->bans.count) {
        ARRAY_PUSH(&door->bans, address);
    } else if (!banned && at < door->bans.count) {
        ARRAY_SWAP_REMOVE(&door->bans, at);
    }
}
