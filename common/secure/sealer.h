// Seals and opens the messages of one connection, after its handshake.
//
//     | 3 bytes, low first: counter mod 2^23 << 1 | reliable | ciphertext | 16 bytes of tag |
//
// Each direction has its own key, so a message that is sent back does not open. Reliable and
// unreliable messages are counted apart, each from 0. The nonce is the counter, plus 2^63 for a
// reliable message, so the header needs no protection of its own.

#pragma once

#include "secure/noise.h"

enum {
    SEAL_HEADER_BYTES = 3,
    SEAL_OVERHEAD_BYTES = SEAL_HEADER_BYTES + NOISE_TAG_BYTES,
    REPLAY_WINDOW = 256, // by how many others an unreliable message may be overtaken, less one
};

// Sealing and opening share no member, so two threads may do one each.
typedef struct Sealer {
    uint8_t sending_key[NOISE_KEY_BYTES];
    uint64_t sent[2]; // by whether they were reliable

    uint8_t receiving_key[NOISE_KEY_BYTES];
    uint64_t expected[2];              // one more than the highest counter that has been opened
    uint64_t seen[REPLAY_WINDOW / 64]; // a bit for each unreliable counter, modulo the window
} Sealer;

typedef enum OpenResult {
    OPEN_OK,
    OPEN_DROPPED, // forged, damaged, repeated or too old: go on as if it had not come
    // It is genuine and reliable, but an earlier one never came, and a link does not send that
    // again. The connection is as good as lost.
    OPEN_GAP,
} OpenResult;

// Takes the keys of a finished handshake.
Sealer sealer_from_handshake(Noise *noise);

// `sealed` has room for SEAL_OVERHEAD_BYTES more than `plain`, which may lie in it, after the
// header.
void sealer_seal(Sealer *sealer, bool reliable, const uint8_t *plain, size_t size, uint8_t *sealed);
// `plain` has room for SEAL_OVERHEAD_BYTES less than `sealed`. Only OPEN_OK changes the sealer.
OpenResult sealer_open(Sealer *sealer, const uint8_t *sealed, size_t size, uint8_t *plain);
