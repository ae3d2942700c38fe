// A fast 64-bit hash that is the same on every machine. It tells states apart and spreads keys;
// it is no defence against someone who wants a collision.

#pragma once

#include <stddef.h>
#include <stdint.h>

// SplitMix64's finaliser: every input bit reaches every output bit, and no two inputs collide.
static inline uint64_t hash_mix(uint64_t value)
{
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + 0x9E3779B97F4A7C15U) ^ hash_mix(value ^ hash << 1);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
uint64_t hash_text(const char *text);
