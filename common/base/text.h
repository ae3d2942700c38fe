// Checks and comparisons on UTF-8 text.

#pragma once

#include <stdbool.h>
#include <stddef.h>

// Rejects overlong forms, surrogates and anything past U+10FFFF, as other languages' decoders do.
bool text_is_utf8(const char *text, size_t size);

// The same of a terminated text, which must also be no longer than this.
bool text_is_utf8_within(const char *text, size_t longest_bytes);

// Copies as many whole characters as fit, and always terminates.
void text_copy(char *destination, size_t capacity, const char *text);

// Finds what a mistyped word was meant to be: offer every candidate, then read `best`.
typedef struct Suggestion {
    const char *typed;
    const char *best; // null while nothing offered is close enough
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
