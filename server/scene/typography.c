// Web pages, word processors and some keyboards put in characters that look like plain ones, and a
// Mac may write é as e and an accent. Nobody can see the difference, so there must be none.
//
// Quotes are left as they are, and so are look-alikes between them, since text may well mean them.

#include "scene/typography.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "base/array.h"
#include "base/character.h"
#include "scene/quoting.h"

enum {
    DOS_END_OF_FILE = 0x1A,
    FIRST_ACCENT = 0x300,
    // Sorting a run of accents takes its length squared, and no name or text value is so long.
    LONGEST_COMPOSED_BYTES = 1024,
};

uint32_t typography_plain(uint32_t code)
{
    switch (code) {
    case 0xFEFF: // a byte-order mark
    case 0x200B: // a space of no width
    case DOS_END_OF_FILE:
        return 0;
    case 0xA0: // no-break spaces, of three widths
    case 0x2007:
    case 0x202F:
        return ' ';
    case 0x2212:
        return '-';
    default:
        return code;
    }
}

bool typography_is_quote(uint32_t code)
{
    return code >= 0x2018 && code <= 0x201F;
}

// A dash is a hyphen where it is a number's sign, or starts an item of a list.
static bool dash_is_hyphen(const Bytes *before, const char *after)
{
    uint32_t end = before->count;
    if (isdigit((uint8_t)*after)) {
        return end == 0 || strchr(" \t\n([,=\"", before->items[end - 1]);
    }
    while (end > 0 && (before->items[end - 1] == ' ' || before->items[end - 1] == '\t')) {
        end--;
    }
    return end == 0 || before->items[end - 1] == '\n';
}

// Composes the text from `start` on.
static void compose(Bytes *text, uint32_t start)
{
    if (text->count - start > LONGEST_COMPOSED_BYTES) {
        return;
    }
    uint8_t *composed;
    utf8proc_ssize_t size = utf8proc_map(text->items + start, text->count - start, &composed,
                                         UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size >= 0) {
        text->count = start;
        bytes_append(text, composed, (size_t)size);
        free(composed);
    }
}

static bool is_tidy(const SceneFile *file)
{
    const uint8_t *at = (const uint8_t *)file->bytes;
    while (*at && *at < 0x80 && *at != '\r' && typography_plain(*at) == *at) {
        at++;
    }
    return *at == 0;
}

void typography_tidy(Arena *arena, SceneFile *file)
{
    if (is_tidy(file)) {
        return;
    }
    Bytes tidy = {0};
    uint32_t letter = 0; // where the last character that cannot be an accent starts
    bool may_compose = false;
    Quoting quoting = quoting_start(file);
    for (const char *at = file->bytes, *quoted_until = at;;) {
        Character character = character_read(at);
        const char *next = at + character.size;
        if (at >= quoted_until) {
            uint8_t previous = tidy.count > 0 ? tidy.items[tidy.count - 1] : 0;
            quoted_until = quoting_skip(&quoting, at, (char)previous);
        }
        bool is_quoted = at < quoted_until && character.code != DOS_END_OF_FILE;
        uint32_t code = is_quoted ? character.code : typography_plain(character.code);
        if (code == '\r') {
            code = *next == '\n' ? 0 : '\n';
        } else if (code == EN_DASH && !is_quoted && dash_is_hyphen(&tidy, next)) {
            code = '-';
        }

        if (code >= FIRST_ACCENT) {
            may_compose = true;
        } else if (code != 0 || !*at) {
            if (may_compose) {
                compose(&tidy, letter);
            }
            may_compose = false;
            letter = tidy.count;
        }
        if (code == character.code) {
            bytes_append(&tidy, at, character.size);
        } else if (code != 0) {
            ARRAY_PUSH(&tidy, (uint8_t)code);
        }
        if (!*at) {
            break;
        }
        at = next;
    }
    file->bytes = arena_copy(arena, tidy.items, tidy.count);
    file->size = tidy.count - 1;
    ARRAY_FREE(&tidy);
}

const char *typography_advice(const char *line)
{
    for (const char *at = line; *at && *at != '\n'; at += character_read(at).size) {
        if (typography_is_quote(character_read(at).code)) {
            return "; this line has typographic quotes, so type plain ones instead";
        }
    }
    return "";
}
