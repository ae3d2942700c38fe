#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 64
};

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

bool text_is_utf8(const char *text, size_t size)
{
    static const uint32_t SMALLEST_OF_LENGTH[] = {0, 0, 0x80, 0x800, 0x10000};
    for (size_t at = 0; at < size;) {
        uint8_t lead = (uint8_t)text[at];
        if (lead < 0x80) {
            at++;
            continue;
        }
        size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
        if (lead < 0xC0 || lead > 0xF4 || length > size - at) {
            return false;
        }
        uint32_t code = lead & (0x7FU >> length);
        for (size_t i = 1; i < length; i++) {
            if (!is_continuation(text[at + i])) {
                return false;
            }
            code = code << 6 | ((uint8_t)text[at + i] & 0x3F);
        }
        if (code < SMALLEST_OF_LENGTH[length] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11) {
            return false;
        }
        at += length;
    }
    return true;
}

bool text_is_utf8_within(const char *text, size_t longest_bytes)
{
    size_t size = strlen(text);
    return size <= longest_bytes && text_is_utf8(text, size);
}

void text_copy(char *destination, size_t capacity, const char *text)
{
    size_t size = strnlen(text, capacity - 1);
    while (size > 0 && is_continuation(text[size])) {
        size--;
    }
    memmove(destination, text, size);
    destination[size] = '\0';
}

static bool same_letter(char a, char b)
{
    return tolower((uint8_t)a) == tolower((uint8_t)b);
}

static uint8_t smaller(int a, int b)
{
    return (uint8_t)(a < b ? a : b);
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_size][b_size];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t typed_size = strnlen(suggestion->typed, LONGEST_COMPARED);
    size_t candidate_size = strnlen(candidate, LONGEST_COMPARED);
    size_t distance = edit_distance(suggestion->typed, typed_size, candidate, candidate_size);
    size_t allowed = typed_size < 3 ? 1 : (typed_size + 2) / 3;

    // Half of a longer name, such as "speed" for "max_speed", is a near miss too.
    if (distance > allowed && typed_size >= 4 && strstr(candidate, suggestion->typed)) {
        distance = allowed;
    }
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
