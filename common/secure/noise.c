// The functions bear the names that sections 4 and 5 of the specification give them.

#include "secure/noise.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

// It is exactly as long as a hash, so it is the first hash as it stands.
static const char PROTOCOL_NAME[] = "Noise_XX_25519_ChaChaPoly_SHA256";
static_assert(sizeof PROTOCOL_NAME - 1 == NOISE_HASH_BYTES, "the name would need padding");

typedef enum Token {
    TOKEN_END,
    TOKEN_E,
    TOKEN_S,
    TOKEN_EE,
    TOKEN_ES,
    TOKEN_SE,
} Token;

static const struct {
    Token tokens[5];
    size_t overhead;
} PATTERN[NOISE_MESSAGES] = {
    {{TOKEN_E}, NOISE_KEY_BYTES},
    {{TOKEN_E, TOKEN_EE, TOKEN_S, TOKEN_ES}, NOISE_MOST_OVERHEAD_BYTES},
    {{TOKEN_S, TOKEN_SE}, NOISE_KEY_BYTES + 2 * NOISE_TAG_BYTES},
};

KeyPair key_pair_from_secret(const uint8_t secret[NOISE_KEY_BYTES])
{
    KeyPair pair;
    memcpy(pair.secret, secret, sizeof pair.secret);
    crypto_scalarmult_curve25519_base(pair.public_key, secret);
    return pair;
}

typedef struct Nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

// Four zeros, and the number with its low byte first.
static Nonce spell_nonce(uint64_t number)
{
    Nonce nonce = {0};
    for (int i = 0; i < 8; i++) {
        nonce.bytes[4 + i] = (uint8_t)(number >> 8 * i);
    }
    return nonce;
}

static void encrypt_with_ad(const uint8_t *key, uint64_t number, const uint8_t *ad, size_t ad_size,
                            const uint8_t *plain, size_t size, uint8_t *sealed)
{
    Nonce nonce = spell_nonce(number);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, plain, size, ad, ad_size, NULL,
                                              nonce.bytes, key);
}

static bool decrypt_with_ad(const uint8_t *key, uint64_t number, const uint8_t *ad, size_t ad_size,
                            const uint8_t *sealed, size_t size, uint8_t *plain)
{
    Nonce nonce = spell_nonce(number);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plain, NULL, NULL, sealed, size, ad, ad_size,
                                                     nonce.bytes, key) == 0;
}

enum {
    CHACHA_BLOCK_BYTES = 64,
    CHACHA_BATCH_BYTES = 4 * CHACHA_BLOCK_BYTES, // libsodium makes these at once, with SIMD
    POLY_BLOCK_BYTES = 16,
    LARGEST_IN_ONE_PASS = 1400,
};

// The same bytes as encrypt_with_ad() gives with no `ad` (RFC 8439, section 2.8), in about half the
// time for a frame. libsodium makes the first block, which keys Poly1305, and each block after the
// last whole batch one by one. Here all of them are in batches.
//
//     | the first block | message | zeros, to 16 | sizes of `ad` and message | unused, to a batch |
static void encrypt_in_one_pass(const uint8_t *key, uint64_t number, const uint8_t *plain,
                                size_t size, uint8_t *sealed)
{
    assert(size <= LARGEST_IN_ONE_PASS);
    uint8_t stream[CHACHA_BLOCK_BYTES + LARGEST_IN_ONE_PASS + CHACHA_BATCH_BYTES];
    uint8_t *message = stream + CHACHA_BLOCK_BYTES;
    size_t batches = (CHACHA_BLOCK_BYTES + size + CHACHA_BATCH_BYTES - 1) / CHACHA_BATCH_BYTES;
    memset(stream, 0, batches * CHACHA_BATCH_BYTES);
    memcpy(message, plain, size);
    crypto_stream_chacha20_ietf_xor(stream, stream, batches * CHACHA_BATCH_BYTES,
                                    spell_nonce(number).bytes, key);
    memcpy(sealed, message, size);

    size_t padded = (size + POLY_BLOCK_BYTES - 1) / POLY_BLOCK_BYTES * POLY_BLOCK_BYTES;
    memset(message + size, 0, padded - size + POLY_BLOCK_BYTES);
    message[padded + 8] = (uint8_t)size;
    message[padded + 9] = (uint8_t)(size >> 8);
    crypto_onetimeauth_poly1305(sealed + size, message, padded + POLY_BLOCK_BYTES, stream);
    sodium_memzero(stream, CHACHA_BLOCK_BYTES);
}

void noise_seal(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *plain,
                size_t plain_size, uint8_t *sealed)
{
    if (plain_size > CHACHA_BLOCK_BYTES && plain_size <= LARGEST_IN_ONE_PASS) {
        encrypt_in_one_pass(key, nonce, plain, plain_size, sealed);
    } else {
        encrypt_with_ad(key, nonce, NULL, 0, plain, plain_size, sealed);
    }
}

bool noise_open(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *sealed,
                size_t sealed_size, uint8_t *plain)
{
    return decrypt_with_ad(key, nonce, NULL, 0, sealed, sealed_size, plain);
}

// `first` may be the chaining key itself.
static void hkdf(const uint8_t *chaining_key, const uint8_t *input, size_t size, uint8_t *first,
                 uint8_t *second)
{
    uint8_t key[NOISE_HASH_BYTES], block[NOISE_HASH_BYTES + 1];
    crypto_auth_hmacsha256(key, input, size, chaining_key);
    crypto_auth_hmacsha256(first, (const uint8_t[]){1}, 1, key);
    memcpy(block, first, NOISE_HASH_BYTES);
    block[NOISE_HASH_BYTES] = 2;
    crypto_auth_hmacsha256(second, block, sizeof block, key);
    sodium_memzero(key, sizeof key);
    sodium_memzero(block, sizeof block);
}

static void mix_hash(Noise *noise, const uint8_t *data, size_t size)
{
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, noise->hash, sizeof noise->hash);
    crypto_hash_sha256_update(&state, data, size);
    crypto_hash_sha256_final(&state, noise->hash);
}

// A token's first letter is the initiator's key, and its second the responder's.
static bool mix_key(Noise *noise, Token token)
{
    bool own_is_static = token == (noise->is_initiator ? TOKEN_SE : TOKEN_ES);
    bool remote_is_static = token == (noise->is_initiator ? TOKEN_ES : TOKEN_SE);
    uint8_t shared[NOISE_KEY_BYTES];
    if (crypto_scalarmult_curve25519(
            shared, own_is_static ? noise->own.secret : noise->ephemeral_secret,
            remote_is_static ? noise->remote_static : noise->remote_ephemeral) != 0) {
        return false;
    }
    hkdf(noise->chaining_key, shared, sizeof shared, noise->chaining_key, noise->key);
    sodium_memzero(shared, sizeof shared);
    noise->has_key = true;
    noise->nonce = 0;
    return true;
}

// Returns the end of what it wrote.
static uint8_t *encrypt_and_hash(Noise *noise, const uint8_t *plain, size_t size, uint8_t *at)
{
    if (noise->has_key) {
        encrypt_with_ad(noise->key, noise->nonce++, noise->hash, sizeof noise->hash, plain, size,
                        at);
        size += NOISE_TAG_BYTES;
    } else if (size > 0) {
        memcpy(at, plain, size);
    }
    mix_hash(noise, at, size);
    return at + size;
}

static bool decrypt_and_hash(Noise *noise, const uint8_t *at, size_t size, uint8_t *plain)
{
    if (noise->has_key) {
        if (!decrypt_with_ad(noise->key, noise->nonce++, noise->hash, sizeof noise->hash, at, size,
                             plain)) {
            return false;
        }
    } else if (size > 0) {
        memcpy(plain, at, size);
    }
    mix_hash(noise, at, size);
    return true;
}

Noise noise_begin(bool is_initiator, const KeyPair *own,
                  const uint8_t ephemeral_secret[NOISE_KEY_BYTES], const void *prologue,
                  size_t prologue_size)
{
    Noise noise = {.is_initiator = is_initiator, .own = *own};
    memcpy(noise.ephemeral_secret, ephemeral_secret, NOISE_KEY_BYTES);
    memcpy(noise.hash, PROTOCOL_NAME, NOISE_HASH_BYTES);
    memcpy(noise.chaining_key, PROTOCOL_NAME, NOISE_HASH_BYTES);
    mix_hash(&noise, prologue, prologue_size);
    return noise;
}

size_t noise_overhead(const Noise *noise)
{
    assert(noise->messages < NOISE_MESSAGES);
    return PATTERN[noise->messages].overhead;
}

static bool is_turn_to_write(const Noise *noise)
{
    assert(noise->messages < NOISE_MESSAGES);
    return noise->messages % 2 != noise->is_initiator;
}

static NoiseResult write_tokens(Noise *noise, const uint8_t *payload, size_t size, uint8_t *at)
{
    for (const Token *token = PATTERN[noise->messages].tokens; *token; token++) {
        if (*token == TOKEN_E) {
            crypto_scalarmult_curve25519_base(at, noise->ephemeral_secret);
            mix_hash(noise, at, NOISE_KEY_BYTES);
            at += NOISE_KEY_BYTES;
        } else if (*token == TOKEN_S) {
            at = encrypt_and_hash(noise, noise->own.public_key, NOISE_KEY_BYTES, at);
        } else if (!mix_key(noise, *token)) {
            return NOISE_BAD_POINT;
        }
    }
    encrypt_and_hash(noise, payload, size, at);
    return NOISE_OK;
}

static NoiseResult read_tokens(Noise *noise, const uint8_t *at, size_t size, uint8_t *payload)
{
    const uint8_t *end = at + size;
    for (const Token *token = PATTERN[noise->messages].tokens; *token; token++) {
        if (*token == TOKEN_E) {
            memcpy(noise->remote_ephemeral, at, NOISE_KEY_BYTES);
            mix_hash(noise, at, NOISE_KEY_BYTES);
            at += NOISE_KEY_BYTES;
        } else if (*token == TOKEN_S) {
            if (!decrypt_and_hash(noise, at, NOISE_KEY_BYTES + NOISE_TAG_BYTES,
                                  noise->remote_static)) {
                return NOISE_BAD_MESSAGE;
            }
            at += NOISE_KEY_BYTES + NOISE_TAG_BYTES;
        } else if (!mix_key(noise, *token)) {
            return NOISE_BAD_POINT;
        }
    }
    return decrypt_and_hash(noise, at, (size_t)(end - at), payload) ? NOISE_OK : NOISE_BAD_MESSAGE;
}

// A message is worked on a copy, which takes the handshake's place only if all went well.
static NoiseResult commit(Noise *noise, Noise *copy, NoiseResult result)
{
    if (result == NOISE_OK) {
        *noise = *copy;
        noise->messages++;
    }
    sodium_memzero(copy, sizeof *copy);
    return result;
}

NoiseResult noise_write(Noise *noise, const uint8_t *payload, size_t payload_size, uint8_t *message)
{
    assert(is_turn_to_write(noise));
    Noise copy = *noise;
    return commit(noise, &copy, write_tokens(&copy, payload, payload_size, message));
}

NoiseResult noise_read(Noise *noise, const uint8_t *message, size_t size, uint8_t *payload)
{
    assert(!is_turn_to_write(noise));
    if (size < noise_overhead(noise)) {
        return NOISE_BAD_MESSAGE;
    }
    Noise copy = *noise;
    return commit(noise, &copy, read_tokens(&copy, message, size, payload));
}

void noise_split(Noise *noise, uint8_t sending_key[NOISE_KEY_BYTES],
                 uint8_t receiving_key[NOISE_KEY_BYTES])
{
    assert(noise->messages == NOISE_MESSAGES && noise->has_key);
    hkdf(noise->chaining_key, (const uint8_t *)"", 0,
         noise->is_initiator ? sending_key : receiving_key,
         noise->is_initiator ? receiving_key : sending_key);
    sodium_memzero(noise->own.secret, sizeof noise->own.secret);
    sodium_memzero(noise->ephemeral_secret, sizeof noise->ephemeral_secret);
    sodium_memzero(noise->chaining_key, sizeof noise->chaining_key);
    sodium_memzero(noise->key, sizeof noise->key);
    noise->has_key = false;
}
