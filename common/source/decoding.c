// iconv does all the converting.

#include "source/decoding.h"

#include <errno.h>
#include <iconv.h>

#include "base/character.h"
#include "base/memory.h"

static const char UTF8[] = "UTF-8";

Encoding encoding_of_mark(const char *bytes, size_t size)
{
    static const struct {
        const char *start;
        size_t size;
        Encoding encoding;
    } MARKS[] = {
        {"\xFF\xFE\0\0", 4, {"UTF-32LE", 4, false}},
        {"\0\0\xFE\xFF", 4, {"UTF-32BE", 4, true}},
        {"\xFF\xFE", 2, {"UTF-16LE", 2, false}},
        {"\xFE\xFF", 2, {"UTF-16BE", 2, true}},
        // The start of an XML declaration, as in appendix F of XML 1.0.
        {"<\0?\0", 4, {"UTF-16LE", 2, false}},
        {"\0<\0?", 4, {"UTF-16BE", 2, true}},
    };
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if (size >= MARKS[i].size && memcmp(bytes, MARKS[i].start, MARKS[i].size) == 0) {
            return MARKS[i].encoding;
        }
    }
    return (Encoding){UTF8, 1, false};
}

// Appends what it converts, and says whether that was everything.
static bool convert(iconv_t converter, const char *bytes, size_t size, Bytes *text)
{
    char *from = (char *)bytes;
    for (bool is_flushed = false; !is_flushed;) {
        char piece[4096], *to = piece;
        size_t room = sizeof piece;
        // Some encodings hold a letter back until they know that no accent follows.
        is_flushed = size == 0;
        bool has_failed =
            iconv(converter, is_flushed ? NULL : &from, &size, &to, &room) == (size_t)-1 &&
            errno != E2BIG;
        bytes_append(text, piece, (size_t)(to - piece));
        if (has_failed) {
            return false;
        }
    }
    return true;
}

// Up to the first zero, or the first number past Unicode's last, which iconv lets through.
static uint32_t size_of_text(const char *text)
{
    const char *at = text;
    while (*at) {
        size_t size = (uint8_t)*at < 0x80 ? 1 : character_read(at).size;
        if (size == 1 && (uint8_t)*at >= 0x80) {
            break;
        }
        at += size;
    }
    return (uint32_t)(at - text);
}

bool encoding_decode(const char *encoding, const char *bytes, size_t size, Bytes *text,
                     Error *error)
{
    text->count = 0;
    iconv_t converter = iconv_open(UTF8, encoding);
    if ((intptr_t)converter == -1) {
        ARRAY_PUSH(text, 0);
        return error_set(error, "the encoding \"%s\" is unknown; save the file as UTF-8", encoding);
    }
    bool is_whole = convert(converter, bytes, size, text);
    iconv_close(converter);

    uint32_t converted = text->count;
    ARRAY_PUSH(text, 0);
    uint32_t valid = size_of_text((const char *)text->items);
    bool has_zero = valid < converted && text->items[valid] == 0;
    text->items[valid] = 0;
    text->count = valid + 1;
    if (has_zero) {
        return error_set(error, "this has zero bytes, so it is not text, or is UTF-16 with no "
                                "byte-order mark; save the file as UTF-8");
    }
    return (is_whole && valid == converted) ||
           error_set(error, "this is not valid %s; save the file as UTF-8", encoding);
}

// Line breaks have not been tidied yet, and a byte-order mark takes no column.
void encoding_place_after(const char *text, uint32_t *line, uint32_t *column)
{
    *line = *column = 1;
    for (const char *at = text; *at; at += character_read(at).size) {
        bool is_break = *at == '\n' || (*at == '\r' && at[1] != '\n');
        *line += is_break;
        *column = is_break ? 1 : *column + (character_read(at).code != 0xFEFF);
    }
}
