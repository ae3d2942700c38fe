// Whoever writes to a pipe may wait for an answer, so nothing is read past the end of a line.

#include "commands/line_reader.h"

#include <string.h>

#include "scene/encoding.h"
#include "scene/typography.h"

void line_reader_start(LineReader *reader, FILE *file)
{
    *reader = (LineReader){.file = file, .unread_count = 2};
    int first = reader->unread[1] = getc(file);
    int second = reader->unread[0] = first == EOF ? EOF : getc(file);
    const char *wide = encoding_of_wide_text(first, second);
    reader->is_utf16 = wide != NULL;
    reader->is_big_endian = wide && strcmp(wide, "UTF-16BE") == 0;
}

static int read_byte(LineReader *reader)
{
    return reader->unread_count > 0 ? reader->unread[--reader->unread_count] : getc(reader->file);
}

static int read_utf16(LineReader *reader)
{
    int first = read_byte(reader), second = first == EOF ? EOF : read_byte(reader);
    if (second == EOF) {
        return EOF;
    }
    return reader->is_big_endian ? first << 8 | second : second << 8 | first;
}

static int read_utf8(LineReader *reader)
{
    int code = read_byte(reader);
    if (code < 0xC0) {
        return code;
    }
    int more = code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    for (code &= 0x3F >> more; more > 0; more--) {
        int byte = read_byte(reader);
        if ((byte & 0xC0) != 0x80) {
            reader->unread[reader->unread_count++] = byte;
            return '?';
        }
        code = code << 6 | (byte & 0x3F);
    }
    return code;
}

static char as_ascii(uint32_t code)
{
    if (typography_is_quote(code)) {
        return '"';
    }
    return (char)(code == EN_DASH                                ? '-'
                  : code == '\t' || (code >= ' ' && code <= '~') ? code
                                                                 : '?');
}

bool line_reader_next(LineReader *reader)
{
    size_t size = 0;
    int code;
    while ((code = reader->is_utf16 ? read_utf16(reader) : read_utf8(reader)) != EOF) {
        bool completes_break = code == '\n' && reader->after_return;
        reader->after_return = code == '\r';
        uint32_t plain = typography_plain((uint32_t)code);
        if (completes_break || (plain == 0 && code != 0)) {
            continue;
        }
        if (code == '\n' || code == '\r') {
            break;
        }
        if (size + 1 == sizeof reader->text) {
            reader->text[size - 1] = '?';
        } else {
            reader->text[size++] = as_ascii(plain);
        }
    }
    reader->text[size] = '\0';
    reader->number += code != EOF || size > 0;
    return code != EOF || size > 0;
}
