// The handshake Noise_XX_25519_ChaChaPoly_SHA256, as in revision 34 of Trevor Perrin's "The Noise
// Protocol Framework". Each end learns the other's static key, and a listener learns neither.
//
//     -> e
//     <- e, ee, s, es
//     -> s, se
//
// The caller supplies all that is random, and must have called sodium_init().

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NOISE_KEY_BYTES = 32,
    NOISE_HASH_BYTES = 32,
    NOISE_TAG_BYTES = 16,
    NOISE_MESSAGES = 3,
    NOISE_MOST_OVERHEAD_BYTES = 2 * NOISE_KEY_BYTES + 2 * NOISE_TAG_BYTES, // the second message's
};

typedef struct KeyPair {
    uint8_t secret[NOISE_KEY_BYTES];
    uint8_t public_key[NOISE_KEY_BYTES];
} KeyPair;

KeyPair key_pair_from_secret(const uint8_t secret[NOISE_KEY_BYTES]);

typedef struct Noise {
    bool is_initiator;
    uint8_t messages; // written or read so far
    KeyPair own;
    uint8_t ephemeral_secret[NOISE_KEY_BYTES];
    uint8_t remote_static[NOISE_KEY_BYTES]; // once the message that holds it has been read
    uint8_t remote_ephemeral[NOISE_KEY_BYTES];
    uint8_t hash[NOISE_HASH_BYTES]; // after the last message, it names this one handshake
    uint8_t chaining_key[NOISE_HASH_BYTES];
    bool has_key;
    uint8_t key[NOISE_KEY_BYTES];
    uint64_t nonce;
} Noise;

typedef enum NoiseResult {
    NOISE_OK,
    NOISE_BAD_MESSAGE, // cut short, or not made with this handshake's keys
    NOISE_BAD_POINT,   // the other end's key has a low order, so the secret would be no secret
} NoiseResult;

// This does no arithmetic on the curve, so an unanswered handshake costs next to nothing.
Noise noise_begin(bool is_initiator, const KeyPair *own,
                  const uint8_t ephemeral_secret[NOISE_KEY_BYTES], const void *prologue,
                  size_t prologue_size);

// By how many bytes the next message is longer than its payload.
size_t noise_overhead(const Noise *noise);

// The two ends take turns, the initiator first. A failure leaves the handshake as it was.
// `message` has room for the payload and the overhead, and `payload` for the message less that.
NoiseResult noise_write(Noise *noise, const uint8_t *payload, size_t payload_size,
                        uint8_t *message);
NoiseResult noise_read(Noise *noise, const uint8_t *message, size_t size, uint8_t *payload);

// After the last message: gives a key for each direction, and wipes the handshake's secrets.
void noise_split(Noise *noise, uint8_t sending_key[NOISE_KEY_BYTES],
                 uint8_t receiving_key[NOISE_KEY_BYTES]);

// Noise's cipher. `sealed` is NOISE_TAG_BYTES longer than `plain`; they may start at one place.
// Never seal twice with one key and nonce.
void noise_seal(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *plain,
                size_t plain_size, uint8_t *sealed);
bool noise_open(const uint8_t key[NOISE_KEY_BYTES], uint64_t nonce, const uint8_t *sealed,
                size_t sealed_size, uint8_t *plain);
