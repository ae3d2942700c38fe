#include "base/character.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

Character character_read(const char *text)
{
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        return (Character){lead, 1, !is_control(lead)};
    }
    size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (!text_is_utf8(text, strnlen(text, size))) {
        return (Character){0xFFFD, 1, false};
    }
    uint32_t code = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        code = code << 6 | ((uint8_t)text[i] & 0x3F);
    }
    return (Character){code, size, !is_control(code)};
}

void characters_append_shown(Bytes *shown, const char *text)
{
    while (*text) {
        Character character = character_read(text);
        for (size_t i = 0; i < character.size; i++, text++) {
            char escape[sizeof "\\xff"];
            if (character.is_printable) {
                bytes_append(shown, text, 1);
            } else {
                snprintf(escape, sizeof escape, "\\x%02x", (uint8_t)*text);
                bytes_append(shown, escape, sizeof escape - 1);
            }
        }
    }
}

const char *characters_show(Arena *arena, const char *text)
{
    Bytes shown = {0};
    characters_append_shown(&shown, text);
    bytes_append(&shown, "", 1);
    const char *copy = arena_copy_text(arena, (const char *)shown.items);
    ARRAY_FREE(&shown);
    return copy;
}
