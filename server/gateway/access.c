// Many players may share an address, so each key has a small allowance of wrong guesses, and one
// who fumbles stops only themselves. But keys cost nothing to make, so their address has a larger
// one too. A key that has proved the password has nothing left to guess, and is held to neither.
//
// Wrong guesses are counted in tables of fixed size, so no number of addresses can fill memory or
// push out their own record. The tables' hash has a secret key, so nobody can choose whom they
// share a bucket with.

#include "gateway/access.h"

#include "base/memory.h"
#include "base/rate_limit.h"
#include "proto/codec.h"
#include "secure/noise.h"
#include "stored/stored_file.h"

static const RateLimit FOR_A_CLIENT = {5, (Tick)10 * TICKS_PER_SECOND};
static const RateLimit FOR_AN_ADDRESS = {30, (Tick)5 * TICKS_PER_SECOND};
static const RateLimit WRONG_CODES = {20, (Tick)5 * TICKS_PER_SECOND};
static const RateLimit NEW_ROOMS = {10, (Tick)10 * TICKS_PER_SECOND};

void access_set_up(Access *access, const char *password)
{
    *access = (Access){.password = password};
    crypto_shorthash_keygen(access->hash_key);
}

void access_free(Access *access)
{
    for (uint32_t i = 0; i < access->banned_identities.count; i++) {
        free(access->banned_identities.items[i]);
    }
    ARRAY_FREE(&access->banned_identities);
    ARRAY_FREE(&access->bans);
    int_map_free(&access->proven);
    int_map_free(&access->proven_earlier);
}

static uint64_t hash_of(const Access *access, const void *data, size_t size)
{
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, data, size, access->hash_key);
    return hash;
}

static bool is_proven(const Access *access, uint64_t client)
{
    return int_map_get(&access->proven, client) != INT_MAP_ABSENT ||
           int_map_get(&access->proven_earlier, client) != INT_MAP_ABSENT;
}

static void remember_proven(Access *access, uint64_t client)
{
    if (access->proven.count == ACCESS_PROVEN_KEYS) {
        int_map_free(&access->proven_earlier);
        access->proven_earlier = access->proven;
        access->proven = (IntMap){0};
    }
    int_map_set(&access->proven, client, 0);
}

// Once the guesses are spent even the right answer is refused, or the limit would hide nothing.
Refusal access_check_guess(Access *access, Address address, const uint8_t *key, Tick now,
                           bool is_right)
{
    uint64_t place = hash_of(access, &(uint64_t){address_key(address)}, sizeof(uint64_t));
    // The plain clients of an address cannot be told apart, so they count as one.
    uint64_t client = key ? hash_of(access, key, NOISE_KEY_BYTES) : place;
    Tick *by_client = &access->client_forgiven_at[client % ACCESS_GUESS_BUCKETS];
    Tick *by_address = &access->address_forgiven_at[place % ACCESS_GUESS_BUCKETS];
    if (!key || !is_proven(access, client)) {
        if (!rate_limit_allows(FOR_A_CLIENT, *by_client, now) ||
            !rate_limit_allows(FOR_AN_ADDRESS, *by_address, now)) {
            return REFUSAL_TOO_MANY_GUESSES;
        }
        if (!is_right) {
            *by_client = rate_limit_charge(FOR_A_CLIENT, *by_client, now, 1);
            *by_address = rate_limit_charge(FOR_AN_ADDRESS, *by_address, now, 1);
        }
    }
    if (key && is_right) {
        remember_proven(access, client);
    }
    return is_right ? REFUSAL_NONE : REFUSAL_WRONG_PASSWORD;
}

// False if the address's allowance is spent. Otherwise it is charged, if it is to be.
static bool allows(const Access *access, Tick *buckets, RateLimit limit, Address address, Tick now,
                   bool is_charged)
{
    uint64_t place = hash_of(access, &(uint64_t){address_key(address)}, sizeof(uint64_t));
    Tick *forgiven_at = &buckets[place % ACCESS_GUESS_BUCKETS];
    if (!rate_limit_allows(limit, *forgiven_at, now)) {
        return false;
    }
    if (is_charged) {
        *forgiven_at = rate_limit_charge(limit, *forgiven_at, now, 1);
    }
    return true;
}

bool access_allows_code(Access *access, Address address, Tick now, bool is_right)
{
    return allows(access, access->codes_forgiven_at, WRONG_CODES, address, now, !is_right);
}

bool access_allows_opening(Access *access, Address address, Tick now)
{
    return allows(access, access->openings_forgiven_at, NEW_ROOMS, address, now, true);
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

static uint32_t find_identity(const Access *access, const char *identity)
{
    uint32_t at = 0;
    while (at < access->banned_identities.count &&
           strcmp(access->banned_identities.items[at], identity) != 0) {
        at++;
    }
    return at;
}

bool access_is_identity_banned(const Access *access, const char *identity)
{
    return find_identity(access, identity) < access->banned_identities.count;
}

void access_set_identity_banned(Access *access, const char *identity, bool banned)
{
    assert(identity[0]); // that is every plain client's
    uint32_t at = find_identity(access, identity);
    if (banned && at == access->banned_identities.count) {
        ARRAY_PUSH(&access->banned_identities, memory_copy_text(identity));
    } else if (!banned && at < access->banned_identities.count) {
        free(access->banned_identities.items[at]);
        ARRAY_SWAP_REMOVE(&access->banned_identities, at);
    }
}

void access_pack_bans(const Access *access, Bytes *packed)
{
    // Messages that are laid end to end read as one, with their lists joined.
    for (uint32_t i = 0; i < access->bans.count; i++) {
        Drover__V1__Access one = DROVER__V1__ACCESS__INIT;
        one.n_bans = 1;
        one.bans = &(ProtobufCBinaryData){sizeof(Address), access->bans.items[i].ip.s6_addr};
        codec_pack(&one.base, packed);
    }
    Drover__V1__Access rest = DROVER__V1__ACCESS__INIT;
    rest.n_banned_identities = access->banned_identities.count;
    rest.banned_identities = access->banned_identities.items;
    codec_pack(&rest.base, packed);
}

void access_unpack_bans(Access *access, const Bytes *packed)
{
    Arena arena = {0};
    const Drover__V1__Access *saved =
        codec_unpack(&drover__v1__access__descriptor, packed->items, packed->count, &arena);
    for (size_t i = 0; saved && i < saved->n_bans; i++) {
        Address address;
        if (saved->bans[i].len == sizeof address) {
            memcpy(&address, saved->bans[i].data, sizeof address);
            access_set_banned(access, address, true);
        }
    }
    for (size_t i = 0; saved && i < saved->n_banned_identities; i++) {
        if (saved->banned_identities[i][0]) {
            access_set_identity_banned(access, saved->banned_identities[i], true);
        }
    }
    arena_free(&arena);
}
