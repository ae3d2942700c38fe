// Protobuf's numbers, for the code that reads a frame without protobuf-c.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// Moves `*at` past it. False if it is cut off, or longer than any number.
static inline bool varint_read(const uint8_t **at, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; *at < end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return false;
}
