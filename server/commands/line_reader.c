// Whoever writes to a pipe may wait for an answer, so nothing is read past the end of a line.

#include "commands/line_reader.h"

#include <errno.h>
#include <string.h>

#include "base/character.h"
#include "source/typography.h"

enum {
    LONGEST_CHARACTER_BYTES = 4
};

// A line before it is decoded. It holds more characters than are kept, so that where it cuts a long
// line in the middle of one does not matter.
typedef struct RawLine {
    char bytes[(LINE_BYTES + 1) * LONGEST_CHARACTER_BYTES];
    size_t size;
    bool is_cut;
} RawLine;

void line_reader_start(LineReader *reader, FILE *file)
{
    *reader = (LineReader){.file = file};
    reader->start_size = fread(reader->start, 1, sizeof reader->start, file);
    reader->encoding = encoding_of_mark(reader->start, reader->start_size);
}

// Gives the value of the next code unit, and returns how many of its bytes there were.
static size_t read_unit(LineReader *reader, char *bytes, uint32_t *value)
{
    size_t size = 0;
    for (*value = 0; size < reader->encoding.unit_bytes; size++) {
        int byte = reader->start_used < reader->start_size
                       ? (uint8_t)reader->start[reader->start_used++]
                       : getc_unlocked(reader->file);
        if (byte == EOF) {
            *value = 0;
            break;
        }
        bytes[size] = (char)byte;
        *value = reader->encoding.is_big_endian ? *value << 8 | (uint32_t)byte
                                                : *value | (uint32_t)byte << (8 * size);
    }
    return size;
}

// False at the end of the file.
static bool read_raw_line(LineReader *reader, RawLine *line)
{
    line->size = 0;
    line->is_cut = false;
    char unit[LONGEST_CHARACTER_BYTES];
    uint32_t value;
    for (size_t size; (size = read_unit(reader, unit, &value)) > 0;) {
        bool completes_break = value == '\n' && reader->after_return;
        reader->after_return = value == '\r';
        if (completes_break) {
            continue;
        }
        if (value == '\n' || value == '\r') {
            return true;
        }
        line->is_cut |= line->size + size > sizeof line->bytes;
        for (size_t i = 0; !line->is_cut && i < size; i++) {
            line->bytes[line->size++] = unit[i];
        }
    }
    return line->size > 0;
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

// False if it is too long to keep.
static bool keep_as_ascii(LineReader *reader, const char *text)
{
    size_t size = 0;
    while (*text && size + 1 < sizeof reader->text) {
        Character character = character_read(text);
        uint32_t plain = typography_plain(character.code);
        if (plain != 0) {
            reader->text[size++] = as_ascii(plain);
        }
        text += character.size;
    }
    reader->text[size] = '\0';
    if (*text) {
        reader->text[size - 1] = '?';
    }
    return !*text;
}

LineRead line_reader_next(LineReader *reader, Error *error)
{
    RawLine line;
    if (!read_raw_line(reader, &line)) {
        if (!ferror(reader->file)) {
            return LINE_END;
        }
        error_set(error, "cannot read it: %s", strerror(errno));
        return LINE_BAD;
    }
    reader->number++;
    Bytes text = {0};
    bool is_text = encoding_decode(reader->encoding.name, line.bytes, line.size, &text, error);
    bool fits = keep_as_ascii(reader, (const char *)text.items);
    ARRAY_FREE(&text);
    if (line.is_cut && fits && is_text) {
        error_set(error, "the line is too long");
        return LINE_BAD;
    }
    return is_text || (line.is_cut && !fits) ? LINE_READ : LINE_BAD;
}
