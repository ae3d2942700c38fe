// UTF-16 gives itself away in its first character. Anything else is UTF-8, but for the bytes that
// cannot be: those are what Windows calls "ANSI", which in the West is Windows-1252.

#include "scene/encoding.h"

#include <iconv.h>
#include <string.h>

#include "common/character.h"
#include "common/text.h"
#include "scene/files.h"

// With no mark, the sign is the zero half of a first character that is ASCII.
const char *encoding_of_wide_text(int first, int second)
{
    if ((first == 0xFF && second == 0xFE) || (first > 0 && second == 0)) {
        return "UTF-16LE";
    }
    if ((first == 0xFE && second == 0xFF) || (first == 0 && second > 0)) {
        return "UTF-16BE";
    }
    return NULL;
}

// Returns the end of what it wrote, which is at most three bytes for each that it read; or null.
static char *convert(iconv_t converter, const char *bytes, size_t size, char *to)
{
    char *from = (char *)bytes;
    size_t room = 3 * size;
    iconv(converter, &from, &size, &to, &room);
    return size == 0 ? to : NULL;
}

// Text that was pasted between files can be partly one and partly the other.
static char *convert_strays(iconv_t converter, const SceneFile *file, char *to, Problems *problems)
{
    const char *first_stray = NULL;
    for (const char *at = file->bytes; to && at < file->bytes + file->size;) {
        Character character = character_read(at);
        if (character.size == 1 && (uint8_t)*at >= 0x80) {
            first_stray = first_stray ? first_stray : at;
            to = convert(converter, at, 1, to);
        } else {
            to = mempcpy(to, at, character.size);
        }
        at += character.size;
    }
    if (to && first_stray) {
        problems_warn(problems, file_place_at(file, (size_t)(first_stray - file->bytes)),
                      "this is not UTF-8, so it is read as Windows-1252; save the file as UTF-8");
    }
    return to;
}

bool encoding_make_utf8(Arena *arena, SceneFile *file, Problems *problems, Error *error)
{
    const uint8_t *start = (const uint8_t *)file->bytes;
    const char *wide = file->size >= 2 ? encoding_of_wide_text(start[0], start[1]) : NULL;
    if (!wide && memchr(file->bytes, 0, file->size)) {
        return error_set(error, "it has zero bytes, so it is not text; save it as UTF-8");
    }
    if (!wide && text_is_utf8(file->bytes, file->size)) {
        return true;
    }

    char *bytes = arena_allocate(arena, file->size + 1, 3), *end = NULL;
    iconv_t converter = iconv_open("UTF-8", wide ? wide : "WINDOWS-1252");
    if ((intptr_t)converter != -1) {
        end = wide ? convert(converter, file->bytes, file->size, bytes)
                   : convert_strays(converter, file, bytes, problems);
        iconv_close(converter);
    }
    if (!end || memchr(bytes, 0, (size_t)(end - bytes))) {
        return error_set(error, "it is not text, or is damaged or cut off; save it as UTF-8");
    }
    file->bytes = bytes;
    file->size = (size_t)(end - bytes);
    return true;
}
