// Walks text from outside, to find what is safe to show as it is.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

typedef struct Character {
    uint32_t code; // U+FFFD for a byte that is not UTF-8
    size_t size;   // at least 1
    // False for what would steer a terminal, break a line or turn the line's direction.
    bool is_printable;
} Character;

// The first character of a terminated text.
Character character_read(const char *text);

// Appends the text, with each byte of what is not printable as \xNN. It does not terminate it.
void characters_append_shown(Bytes *shown, const char *text);

// The same, as a terminated text.
const char *characters_show(Arena *arena, const char *text);
