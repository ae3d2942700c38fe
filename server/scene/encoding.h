// Turns bytes into UTF-8 for every reader of text. Nothing is guessed: text is UTF-8, unless its
// byte-order mark or its XML declaration says otherwise.

#pragma once

#include "base/array.h"
#include "scene/description.h"
#include "scene/problems.h"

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

// Null unless the file opens with an XML declaration that names an encoding.
const char *encoding_declared(Arena *arena, const SceneFile *file);

// Replaces `text` with as much of the bytes as is valid, and a zero. False if that is not all of
// them, with the cause and what to do.
bool encoding_decode(const char *encoding, const char *bytes, size_t size, Bytes *text,
                     Error *error);

// Any new bytes are the arena's. Reports the first place that is not valid, and returns false. A
// stored file was decoded when it was first read, so its XML declaration no longer applies.
bool encoding_make_utf8(Arena *arena, SceneFile *file, bool is_stored, Problems *problems);
