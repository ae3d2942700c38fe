// Small operations on whole numbers that C leaves out.

#pragma once

#include <stdint.h>

static inline uint32_t uint32_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint64_t uint64_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint32_t uint32_from_big_endian(const uint8_t bytes[4])
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}
