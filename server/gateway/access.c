// Wrong guesses are counted in a table of fixed size, so no number of addresses can fill memory or
// push out their own record. The table's hash has a secret key, so nobody can choose whom they
// share a bucket with.

#include "gateway/access.h"

enum {
    FREE_GUESSES = 5,
    TICKS_PER_GUESS = 10 * TICKS_PER_SECOND,
};

void access_set_up(Access *access, const char *password)
{
    *access = (Access){.password = password};
    crypto_shorthash_keygen(access->bucket_key);
}

void access_free(Access *access)
{
    ARRAY_FREE(&access->bans);
}

static Tick *bucket_of(Access *access, Address address)
{
    uint64_t key = address_key(address);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)&key, sizeof key, access->bucket_key);
    return &access->forgiven_at[hash % ACCESS_GUESS_BUCKETS];
}

// Once the guesses are spent even the right answer is refused, or the limit would hide nothing.
Refusal access_check_guess(Access *access, Address address, Tick now, bool is_right)
{
    Tick *forgiven_at = bucket_of(access, address);
    if (*forgiven_at > now + (FREE_GUESSES - 1) * TICKS_PER_GUESS) {
        return REFUSAL_TOO_MANY_GUESSES;
    }
    if (is_right) {
        return REFUSAL_NONE;
    }
    *forgiven_at = (*forgiven_at > now ? *forgiven_at : now) + TICKS_PER_GUESS;
    return REFUSAL_WRONG_PASSWORD;
}

static uint32_t find_ban(const Access *access, Address address)
{
    uint32_t at = 0;
    while (at < access->bans.count && address_key(access->bans.items[at]) != address_key(address)) {
        at++;
    }
    return at;
}

bool access_is_banned(const Access *access, Address address)
{
    return find_ban(access, address) < access->bans.count;
}

void access_set_banned(Access *access, Address address, bool banned)
{
    uint32_t at = find_ban(access, address);
    if (banned && at == access->bans.count) {
        ARRAY_PUSH(&access->bans, address);
    } else if (!banned && at < access->bans.count) {
        ARRAY_SWAP_REMOVE(&access->bans, at);
    }
}
