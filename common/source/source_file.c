#include "source/source_file.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "source/decoding.h"

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool source_check_size(size_t size, size_t limit, Error *error)
{
    return size <= limit || error_set(error, "it is larger than the limit of %zu MiB", limit >> 20);
}

static bool read_descriptor(Arena *arena, int descriptor, size_t limit, const char **bytes,
                            size_t *size, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return error_set(error, "it is a folder or a device, not a file");
    }
    size_t whole = (size_t)status.st_size;
    if (!source_check_size(whole, limit, error)) {
        return false;
    }
    char *room = arena_allocate(arena, whole + 1, 1);
    *bytes = room;
    *size = 0;
    for (ssize_t got = 1; got > 0 && *size < whole; *size += (size_t)got) {
        got = read(descriptor, room + *size, whole - *size);
        if (got < 0) {
            return error_set(error, "%s", strerror(errno));
        }
    }
    return true;
}

bool source_read_bytes(Arena *arena, const char *path, size_t limit, const char **bytes,
                       size_t *size, Error *error)
{
    // Opening a pipe would otherwise wait for a writer.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return error_set(error, "%s", strerror(errno));
    }
    bool fine = read_descriptor(arena, descriptor, limit, bytes, size, error);
    close(descriptor);
    return fine;
}

const char *source_read_text(Arena *arena, const char *path, const char *what, Error *error)
{
    const char *bytes = "";
    size_t size = 0;
    if (!source_read_bytes(arena, path, LIMIT_FILE_BYTES, &bytes, &size, error)) {
        error_set(error, "cannot read the %s \"%.300s\": %s", what, path, error->message);
        return NULL;
    }
    Bytes decoded = {0};
    const char *text = NULL;
    if (encoding_decode(encoding_of_mark(bytes, size).name, bytes, size, &decoded, error)) {
        text = arena_copy(arena, decoded.items, decoded.count);
    } else {
        uint32_t line, column;
        encoding_place_after((const char *)decoded.items, &line, &column);
        error_set(error, "%.300s:%u:%u: %s", path, line, column, error->message);
    }
    ARRAY_FREE(&decoded);
    return text;
}

const char *source_line(const char *text, uint32_t number)
{
    const char *line = text;
    for (uint32_t i = 1; i < number && strchr(line, '\n'); i++) {
        line = strchr(line, '\n') + 1;
    }
    return line;
}

uint32_t source_line_count(const char *text)
{
    uint32_t count = 1;
    for (uint32_t line = 1; *text; text++) {
        line += *text == '\n';
        count = *text == '\n' ? count : line;
    }
    return count;
}
