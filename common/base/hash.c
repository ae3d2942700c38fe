#include "base/hash.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes and saves are little-endian");

// Independent chains let the processor overlap their multiplications.
enum {
    CHAINS = 4
};

static void absorb(uint64_t chains[CHAINS], const uint8_t *bytes)
{
    uint64_t words[CHAINS];
    memcpy(words, bytes, sizeof words);
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = hash_mix(chains[i] ^ words[i]) + 1;
    }
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint64_t chains[CHAINS] = {1, 2, 3, 4};
    hash = hash_combine(hash, size);
    for (; size >= sizeof chains; size -= sizeof chains, bytes += sizeof chains) {
        absorb(chains, bytes);
    }
    if (size > 0) {
        uint8_t tail[sizeof chains] = {0};
        memcpy(tail, bytes, size);
        absorb(chains, tail);
    }
    for (int i = 0; i < CHAINS; i++) {
        hash = hash_mix(hash ^ chains[i]);
    }
    return hash;
}

uint64_t hash_text(const char *text)
{
    return hash_bytes(0, text, strlen(text));
}
