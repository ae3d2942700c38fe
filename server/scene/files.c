// Every file is text, and is turned into UTF-8 with no byte-order mark as it is opened, so that no
// reader need care how an editor saved it.

#include "scene/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/embedded.h"
#include "common/limits.h"
#include "scene/scene.h"

extern const EmbeddedFile SCENE_BUILTIN_FILES[];

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool check_size(size_t size, Error *error)
{
    return size <= LIMIT_FILE_BYTES ||
           error_set(error, "it is larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
}

static bool read_descriptor(Arena *arena, int descriptor, SceneFile *file, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return error_set(error, "it is a folder or a device, not a file");
    }
    size_t size = (size_t)status.st_size;
    if (!check_size(size, error)) {
        return false;
    }
    char *bytes = arena_allocate(arena, size + 1, 1);
    file->bytes = bytes;
    for (ssize_t got = 1; got > 0 && file->size < size; file->size += (size_t)got) {
        got = read(descriptor, bytes + file->size, size - file->size);
        if (got < 0) {
            return error_set(error, "%s", strerror(errno));
        }
    }
    return true;
}

static bool fetch(Files *files, SceneFile *file, Error *error)
{
    for (uint32_t i = 0; i < files->given_count; i++) {
        const SceneFile *given = &files->given[i];
        if (strcmp(given->path, file->path) == 0) {
            if (!check_size(given->size, error)) {
                return false;
            }
            char *bytes = arena_allocate(files->arena, given->size + 1, 1);
            file->bytes = given->size > 0 ? memcpy(bytes, given->bytes, given->size) : bytes;
            file->size = given->size;
            return true;
        }
    }
    bool is_builtin = starts_with(file->path, BUILTIN_FOLDER);
    for (const EmbeddedFile *builtin = SCENE_BUILTIN_FILES; is_builtin && builtin->path;
         builtin++) {
        if (strcmp(builtin->path, file->path + strlen(BUILTIN_FOLDER)) == 0) {
            file->bytes = builtin->bytes;
            file->size = builtin->size;
            return true;
        }
    }
    if (is_builtin || files->given) {
        return error_set(error, "%s", strerror(ENOENT));
    }

    // Opening a pipe would otherwise wait for a writer.
    int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return error_set(error, "%s", strerror(errno));
    }
    bool fine = read_descriptor(files->arena, descriptor, file, error);
    close(descriptor);
    return fine;
}

// With no mark, the zero half of a first character that is ASCII gives UTF-16 away.
static const char *wide_encoding(const SceneFile *file)
{
    const uint8_t *start = (const uint8_t *)file->bytes;
    if (file->size < 2) {
        return NULL;
    }
    if ((start[0] == 0xFF && start[1] == 0xFE) || (start[0] != 0 && start[1] == 0)) {
        return "UTF-16LE";
    }
    if ((start[0] == 0xFE && start[1] == 0xFF) || (start[0] == 0 && start[1] != 0)) {
        return "UTF-16BE";
    }
    return NULL;
}

static bool make_utf8(Arena *arena, SceneFile *file, Error *error)
{
    const char *encoding = wide_encoding(file);
    if (encoding) {
        iconv_t converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)converter == -1) {
            return error_set(error, "it is UTF-16; save it as UTF-8");
        }
        size_t left = file->size, room = file->size / 2 * 3;
        char *from = (char *)file->bytes, *to = arena_allocate(arena, room + 1, 1);
        file->bytes = to;
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
        file->size = (size_t)(to - file->bytes);
        if (left > 0) {
            return error_set(error, "it is not text, or is UTF-16 that is damaged or cut off");
        }
    }
    while (starts_with(file->bytes, "\xEF\xBB\xBF")) {
        file->bytes += 3;
        file->size -= 3;
    }
    return check_size(file->size, error);
}

const SceneFile *files_open(Files *files, const char *path, const char *what, Place asked_at)
{
    uint32_t index = name_map_get(&files->opened_paths, path);
    if (index != NAME_ABSENT) {
        return files->opened.items[index];
    }
    SceneFile *file = ARENA_NEW(files->arena, SceneFile, 1);
    file->path = arena_copy_text(files->arena, path);
    Error error;
    if (!fetch(files, file, &error) || !make_utf8(files->arena, file, &error)) {
        problems_error(files->problems, asked_at, "cannot read the %s \"%.400s\": %s", what, path,
                       error.message);
        return NULL;
    }
    name_map_set(&files->opened_paths, file->path, files->opened.count);
    ARRAY_PUSH(&files->opened, file);
    return file;
}

static void offer_path(const char *path, const char *folder, const char *extension, Paths *paths)
{
    if (!starts_with(path, folder)) {
        return;
    }
    const char *name = path + strlen(folder);
    if (name[0] != '.' && !strchr(name, '/') && path_has_extension(name, extension)) {
        ARRAY_PUSH(paths, path);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void files_list(Files *files, const char *folder, const char *extension, Paths *paths)
{
    uint32_t first = paths->count;
    // A list that has built-in files of its own is from some release, and has all of that one's.
    bool has_own_builtins = false;
    for (uint32_t i = 0; i < files->given_count; i++) {
        has_own_builtins = has_own_builtins || starts_with(files->given[i].path, BUILTIN_FOLDER);
        offer_path(files->given[i].path, folder, extension, paths);
    }
    bool is_builtin = starts_with(folder, BUILTIN_FOLDER);
    for (const EmbeddedFile *builtin = SCENE_BUILTIN_FILES;
         is_builtin && !has_own_builtins && builtin->path; builtin++) {
        const char *path = arena_format(files->arena, BUILTIN_FOLDER "%s", builtin->path);
        offer_path(path, folder, extension, paths);
    }
    DIR *directory = is_builtin || files->given ? NULL : opendir(folder);
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));) {
            const char *path = arena_format(files->arena, "%s%s", folder, entry->d_name);
            offer_path(path, folder, extension, paths);
        }
        closedir(directory);
    }
    if (paths->count > first) {
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
    }
}

void files_free(Files *files)
{
    ARRAY_FREE(&files->opened);
    name_map_free(&files->opened_paths);
}

const char *path_beside(Arena *arena, const char *beside, const char *path)
{
    while (starts_with(path, "./")) {
        path += 2;
    }
    const char *slash = path[0] == '/' ? NULL : strrchr(beside, '/');
    int folder_size = slash ? (int)(slash + 1 - beside) : 0;
    char *joined = arena_format(arena, "%.*s%s", folder_size, beside, path);
    for (char *at = joined + folder_size; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return joined;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

const char *path_stem(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    char *stem = arena_copy_text(arena, slash ? slash + 1 : path);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem) {
        *dot = '\0';
    }
    return stem;
}

Place file_place_at(const SceneFile *file, size_t offset)
{
    Place place = {file->path, 1, 1};
    for (size_t i = 0; i < offset && i < file->size; i++) {
        bool is_break = file->bytes[i] == '\n';
        place.line += is_break;
        place.column = is_break ? 1 : place.column + (((uint8_t)file->bytes[i] & 0xC0) != 0x80);
    }
    return place;
}

const char *scene_builtin_name(uint32_t index)
{
    for (const EmbeddedFile *builtin = SCENE_BUILTIN_FILES; builtin->path; builtin++) {
        if (!strchr(builtin->path, '/') && path_has_extension(builtin->path, ".yaml") &&
            index-- == 0) {
            return builtin->stem;
        }
    }
    return NULL;
}
