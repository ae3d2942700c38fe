// Turns bytes into UTF-8.

#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    LONGEST_MARK_BYTES = 4
};

typedef struct Encoding {
    const char *name; // as iconv knows it
    size_t unit_bytes;
    bool is_big_endian;
} Encoding;

// What the first bytes of a text announce; UTF-8 if they announce nothing.
Encoding encoding_of_mark(const char *bytes, size_t size);

// Replaces `text` with as much of the bytes as is valid, and a zero. False if that is not all of
// them, with the cause and what to do.
bool encoding_decode(const char *encoding, const char *bytes, size_t size, Bytes *text,
                     Error *error);

// The line and the column, each from 1, at which a decoded text ends.
void encoding_place_after(const char *text, uint32_t *line, uint32_t *column);
