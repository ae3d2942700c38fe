// Reads the name of the encoding off the text.

#include "scene/encoding.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "scene/files.h"

static const char UTF8[] = "UTF-8";
static const char XML_START[] = "<?xml";
static const char XML_SPACES[] = " \t\r\n";

const char *encoding_declared(Arena *arena, const SceneFile *file)
{
    const char *start = file->bytes + strspn(file->bytes, XML_SPACES);
    if (strncmp(start, XML_START, strlen(XML_START)) != 0) {
        return NULL;
    }
    const char *at = memmem(start, strcspn(start, ">"), "encoding", strlen("encoding"));
    if (!at) {
        return NULL;
    }
    at += strlen("encoding");
    at += strspn(at, " \t\r\n=");
    if (*at != '"' && *at != '\'') {
        return NULL;
    }
    // After a slash, iconv would take options such as //IGNORE. No name at all is the locale's.
    size_t size = strcspn(++at, "\"'/>");
    return size > 0 ? arena_format(arena, "%.*s", (int)(size < 40 ? size : 40), at) : NULL;
}

bool encoding_make_utf8(Arena *arena, SceneFile *file, bool is_stored, Problems *problems)
{
    const char *declared = is_stored ? NULL : encoding_declared(arena, file);
    const char *encoding = declared ? declared : encoding_of_mark(file->bytes, file->size).name;
    if (strcasecmp(encoding, UTF8) == 0 && !memchr(file->bytes, 0, file->size) &&
        text_is_utf8(file->bytes, file->size)) {
        return true; // which spares nearly every file a copy
    }

    Bytes decoded = {0};
    Error error;
    bool fine = encoding_decode(encoding, file->bytes, file->size, &decoded, &error);
    const char *text = (const char *)decoded.items;
    if (declared && text[0] && strncmp(text + strspn(text, XML_SPACES), "<?", strlen("<?")) != 0) {
        fine = error_set(&error,
                         "this is not %s, as it declares; save the file as UTF-8, and declare that",
                         declared);
        text = "";
    }
    if (fine) {
        file->bytes = arena_copy(arena, text, decoded.count);
        file->size = decoded.count - 1;
    } else {
        Place place = {.file = file->path};
        encoding_place_after(text, &place.line, &place.column);
        problems_error(problems, place, "%s", error.message);
    }
    ARRAY_FREE(&decoded);
    return fine;
}
