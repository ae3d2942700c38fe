#include "scene/misreading.h"

#include <iconv.h>
#include <string.h>
#include <strings.h>

#include "base/character.h"
#include "scene/encoding.h"
#include "scene/files.h"

enum {
    MOST_GROWTH = 4 // of a byte, in any conversion here
};

const char *misreading_encoding(Arena *arena, const SceneFile *file)
{
    const char *declared = encoding_declared(arena, file);
    return declared && strncasecmp(declared, "UTF", strlen("UTF")) != 0 ? declared : NULL;
}

// Returns the end of what it wrote, or null.
static char *convert(iconv_t converter, const char *bytes, size_t size, char *to)
{
    char *from = (char *)bytes;
    size_t room = MOST_GROWTH * size;
    iconv(converter, &from, &size, &to, &room);
    iconv(converter, NULL, NULL, &to, &room);
    return size == 0 ? to : NULL;
}

static const char *encode(Arena *arena, SceneFile text, const char *encoding)
{
    iconv_t converter = iconv_open(encoding, "UTF-8");
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    char *bytes = arena_allocate(arena, text.size + 1, MOST_GROWTH);
    bool is_whole = convert(converter, text.bytes, text.size, bytes);
    iconv_close(converter);
    return is_whole ? bytes : NULL;
}

SceneFile misreading_of(Arena *arena, SceneFile text, const char *encoding)
{
    const char *at = encode(arena, text, encoding);
    iconv_t converter;
    if (!at || (intptr_t)(converter = iconv_open("UTF-8", "WINDOWS-1252")) == -1) {
        return text;
    }
    char *bytes = arena_allocate(arena, strlen(at) + 1, MOST_GROWTH), *to = bytes;
    while (to && *at) {
        size_t size = character_read(at).size;
        bool is_stray = size == 1 && (uint8_t)*at >= 0x80;
        to = is_stray ? convert(converter, at, 1, to) : mempcpy(to, at, size);
        at += size;
    }
    iconv_close(converter);
    if (to) {
        text.bytes = bytes;
        text.size = (size_t)(to - bytes);
        file_tidy(arena, &text);
    }
    return text;
}
