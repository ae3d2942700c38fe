// Repeatable random streams (SplitMix64). A stream is one word, so it can live in saved state.

#pragma once

#include <stdint.h>

#include "base/hash.h"

typedef struct Random {
    uint64_t state;
} Random;

// Streams of one seed with different keys are unrelated.
static inline Random random_stream(uint64_t seed, uint64_t key)
{
    return (Random){hash_combine(seed, key)};
}

static inline uint64_t random_next(Random *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return hash_mix(random->state);
}

// From 0 to bound - 1, evenly to one part in 2^32.
static inline uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(random_next(random) % bound);
}

// From 0 up to, but not including, 1.
static inline float random_unit(Random *random)
{
    return (float)(random_next(random) >> 40) * 0x1p-24f;
}

static inline float random_between(Random *random, float low, float high)
{
    return low + (high - low) * random_unit(random);
}
