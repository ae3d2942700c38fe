// Makes text that looks the same be the same, so that no reader need care where it was typed.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum {
    EN_DASH = 0x2013
};

// What a character stands for: a space for one that only looks like it, a hyphen for a minus sign,
// 0 for one that cannot be seen at all, and otherwise itself.
uint32_t typography_plain(uint32_t code);

// Whether a word processor would have put this where " or ' was typed.
bool typography_is_quote(uint32_t code);

// Gives a text of UTF-8 plain characters outside its quoted text, "\n" for every line break, and
// composed accents. Any new bytes are the arena's. The path's extension says how the text quotes;
// with a null path it does not.
const char *typography_tidy(Arena *arena, const char *path, const char *text);

// The end of Lua's [[this]] or [==[this]==], or null if neither starts here.
const char *typography_long_bracket_end(const char *opening);

// What to add to the message of a syntax error on this line of text: often nothing.
const char *typography_advice(const char *line);
