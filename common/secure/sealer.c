// Counters are cut short on the wire and made whole again as QUIC's packet numbers are (RFC 9000,
// appendix A.3). The replay window is IPsec's (RFC 4303, section 3.4.3).

#include "secure/sealer.h"

#include <assert.h>

enum {
    COUNTER_SPAN = 1 << (8 * SEAL_HEADER_BYTES - 1)
};

static uint64_t nonce_of(uint64_t counter, bool reliable)
{
    return reliable ? counter | UINT64_C(1) << 63 : counter;
}

Sealer sealer_from_handshake(Noise *noise)
{
    Sealer sealer = {0};
    noise_split(noise, sealer.sending_key, sealer.receiving_key);
    return sealer;
}

void sealer_seal(Sealer *sealer, bool reliable, const uint8_t *plain, size_t size, uint8_t *sealed)
{
    uint64_t counter = sealer->sent[reliable]++;
    assert(counter < INT64_MAX); // or a nonce would come round again
    for (int i = 0; i < SEAL_HEADER_BYTES; i++) {
        sealed[i] = (uint8_t)((counter << 1 | reliable) >> 8 * i);
    }
    noise_seal(sealer->sending_key, nonce_of(counter, reliable), plain, size,
               sealed + SEAL_HEADER_BYTES);
}

// The counter with these low bits that is nearest to the expected one.
static uint64_t expand_counter(uint32_t low_bits, uint64_t expected)
{
    uint64_t lowest = expected > COUNTER_SPAN / 2 ? expected - COUNTER_SPAN / 2 : 0;
    return lowest + (low_bits - lowest) % COUNTER_SPAN;
}

static uint64_t *seen_word(Sealer *sealer, uint64_t counter)
{
    return &sealer->seen[counter % REPLAY_WINDOW / 64];
}

static uint64_t seen_bit(uint64_t counter)
{
    return (uint64_t)1 << counter % 64;
}

static bool is_replay(Sealer *sealer, uint64_t counter, bool reliable)
{
    uint64_t expected = sealer->expected[reliable];
    return counter < expected && (reliable || expected - counter > REPLAY_WINDOW ||
                                  *seen_word(sealer, counter) & seen_bit(counter));
}

static void note_unreliable(Sealer *sealer, uint64_t counter)
{
    uint64_t expected = sealer->expected[false];
    for (uint64_t skipped = expected; skipped < counter && skipped < expected + REPLAY_WINDOW;
         skipped++) {
        *seen_word(sealer, skipped) &= ~seen_bit(skipped);
    }
    *seen_word(sealer, counter) |= seen_bit(counter);
    sealer->expected[false] = counter < expected ? expected : counter + 1;
}

OpenResult sealer_open(Sealer *sealer, const uint8_t *sealed, size_t size, uint8_t *plain)
{
    if (size < SEAL_OVERHEAD_BYTES) {
        return OPEN_DROPPED;
    }
    uint32_t header = sealed[0] | (uint32_t)sealed[1] << 8 | (uint32_t)sealed[2] << 16;
    bool reliable = header & 1;
    uint64_t counter = expand_counter(header >> 1, sealer->expected[reliable]);
    if (is_replay(sealer, counter, reliable) ||
        !noise_open(sealer->receiving_key, nonce_of(counter, reliable), sealed + SEAL_HEADER_BYTES,
                    size - SEAL_HEADER_BYTES, plain)) {
        return OPEN_DROPPED;
    }
    if (!reliable) {
        note_unreliable(sealer, counter);
    } else if (counter == sealer->expected[true]) {
        sealer->expected[true]++;
    } else {
        return OPEN_GAP;
    }
    return OPEN_OK;
}
