#include "secure/cpace.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#define DOMAIN "CPaceRistretto255"

enum {
    HASH_BLOCK_BYTES = 128
};

static CpaceString text(const char *string)
{
    return (CpaceString){string, strlen(string)};
}

// The draft's prepend_len(): the size in LEB128, and then the bytes. Returns how many that makes.
static size_t hash_string(crypto_hash_sha512_state *state, CpaceString string)
{
    size_t total = string.size, rest = string.size;
    do {
        uint8_t byte = (rest & 0x7F) | (rest > 0x7F ? 0x80 : 0);
        crypto_hash_sha512_update(state, &byte, 1);
        total++;
    } while (rest >>= 7);
    crypto_hash_sha512_update(state, string.bytes, string.size);
    return total;
}

// Zeros fill the block that holds the password, so the time taken does not tell its length.
static void calculate_generator(const CpaceSetting *setting, uint8_t *generator)
{
    static const uint8_t ZEROS[HASH_BLOCK_BYTES];
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    size_t used = hash_string(&state, text(DOMAIN)) + 1;
    used += hash_string(&state, setting->password);
    hash_string(&state, (CpaceString){ZEROS, used < sizeof ZEROS ? sizeof ZEROS - used : 0});
    hash_string(&state, setting->channel);
    hash_string(&state, setting->session);
    uint8_t hash[crypto_hash_sha512_BYTES];
    crypto_hash_sha512_final(&state, hash);
    crypto_core_ristretto255_from_hash(generator, hash);
    sodium_memzero(hash, sizeof hash);
}

Cpace cpace_begin(const CpaceSetting *setting, bool is_initiator,
                  const uint8_t random[CPACE_SCALAR_BYTES])
{
    Cpace cpace = {.is_initiator = is_initiator};
    memcpy(cpace.scalar, random, sizeof cpace.scalar);
    cpace.scalar[CPACE_SCALAR_BYTES - 1] &= 0x0F; // the group's order is just above 2^252

    uint8_t generator[CPACE_POINT_BYTES];
    calculate_generator(setting, generator);
    int failure = crypto_scalarmult_ristretto255(cpace.share, cpace.scalar, generator);
    assert(!failure); // only a scalar of zero gives the neutral element
    sodium_memzero(generator, sizeof generator);
    return cpace;
}

static void make_proof(const Cpace *cpace, bool of_initiator, uint8_t *proof)
{
    const char *word = of_initiator ? "initiator" : "responder";
    uint8_t code[crypto_auth_hmacsha512_BYTES];
    crypto_auth_hmacsha512_state state;
    crypto_auth_hmacsha512_init(&state, cpace->key, sizeof cpace->key);
    crypto_auth_hmacsha512_update(&state, (const uint8_t *)word, strlen(word));
    crypto_auth_hmacsha512_final(&state, code);
    memcpy(proof, code, CPACE_PROOF_BYTES);
}

bool cpace_finish(Cpace *cpace, const CpaceSetting *setting,
                  const uint8_t remote_share[CPACE_POINT_BYTES])
{
    uint8_t shared[CPACE_POINT_BYTES];
    // libsodium 1.0.18 overlooks the top bit, which no point's encoding has.
    if (remote_share[CPACE_POINT_BYTES - 1] & 0x80 ||
        crypto_scalarmult_ristretto255(shared, cpace->scalar, remote_share) != 0) {
        return false;
    }
    CpaceString own = {cpace->share, CPACE_POINT_BYTES};
    CpaceString remote = {remote_share, CPACE_POINT_BYTES};
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    hash_string(&state, text(DOMAIN "_ISK"));
    hash_string(&state, setting->session);
    hash_string(&state, (CpaceString){shared, sizeof shared});
    hash_string(&state, cpace->is_initiator ? own : remote);
    hash_string(&state, setting->initiator_data);
    hash_string(&state, cpace->is_initiator ? remote : own);
    hash_string(&state, setting->responder_data);
    crypto_hash_sha512_final(&state, cpace->key);
    sodium_memzero(shared, sizeof shared);
    sodium_memzero(cpace->scalar, sizeof cpace->scalar);
    make_proof(cpace, cpace->is_initiator, cpace->proof);
    return true;
}

bool cpace_verify(const Cpace *cpace, const uint8_t remote_proof[CPACE_PROOF_BYTES])
{
    assert(!sodium_is_zero(cpace->key, sizeof cpace->key));
    uint8_t expected[CPACE_PROOF_BYTES];
    make_proof(cpace, !cpace->is_initiator, expected);
    return crypto_verify_32(expected, remote_proof) == 0;
}

CpaceSetting cpace_setting_for_handshake(const char *password, const uint8_t *hash, size_t size)
{
    return (CpaceSetting){text(password), text("drover"), {hash, size}, text(""), text("")};
}
