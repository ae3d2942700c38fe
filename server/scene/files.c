// A text file is turned into tidy UTF-8 as it is opened, so that no reader need care how an editor
// saved it. Pictures and sounds stay as they are.

#include "scene/files.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/limits.h"
#include "base/text.h"
#include "scene/encoding.h"
#include "scene/scene.h"
#include "source/typography.h"

extern const EmbeddedFile SCENE_BUILTIN_FILES[];

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const EmbeddedFile *find_built_in(const char *path)
{
    bool may_be = starts_with(path, BUILTIN_FOLDER);
    for (const EmbeddedFile *builtin = SCENE_BUILTIN_FILES; may_be && builtin->path; builtin++) {
        if (strcmp(builtin->path, path + strlen(BUILTIN_FOLDER)) == 0) {
            return builtin;
        }
    }
    return NULL;
}

static bool fetch(Files *files, size_t limit, SceneFile *file, Error *error)
{
    for (uint32_t i = 0; i < files->given_count; i++) {
        const SceneFile *given = &files->given[i];
        if (strcmp(given->path, file->path) == 0) {
            if (!source_check_size(given->size, limit, error)) {
                return false;
            }
            char *bytes = arena_allocate(files->arena, given->size + 1, 1);
            file->bytes = given->size > 0 ? memcpy(bytes, given->bytes, given->size) : bytes;
            file->size = given->size;
            return true;
        }
    }
    const EmbeddedFile *builtin = find_built_in(file->path);
    if (builtin) {
        file->bytes = builtin->bytes;
        file->size = builtin->size;
        return true;
    }
    if (file_is_built_in(file) || files->given) {
        return error_set(error, "%s", strerror(ENOENT));
    }
    return source_read_bytes(files->arena, file->path, limit, &file->bytes, &file->size, error);
}

// As the disk or the list spells it.
static const char *true_path(Files *files, const char *path)
{
    if (!files->given) {
        return starts_with(path, BUILTIN_FOLDER) ? path : path_on_disk(files->arena, path);
    }
    const char *alike = path;
    for (uint32_t i = 0; i < files->given_count; i++) {
        const char *given = files->given[i].path;
        if (strcmp(given, path) == 0) {
            return path;
        }
        alike = paths_are_alike(given, path) ? given : alike;
    }
    return alike;
}

void file_tidy(Arena *arena, SceneFile *file)
{
    file->bytes = typography_tidy(arena, file->path, file->bytes);
    file->size = strlen(file->bytes);
}

static bool read_text_file(Files *files, SceneFile *file, const char *what, Place asked_at)
{
    Error error;
    if (fetch(files, LIMIT_FILE_BYTES, file, &error)) {
        if (!encoding_make_utf8(files->arena, file, files->given != NULL, files->problems)) {
            return false;
        }
        file_tidy(files->arena, file);
        if (source_check_size(file->size, LIMIT_FILE_BYTES, &error)) {
            return true;
        }
    }
    bool has_escape = strpbrk(file->path, "\a\b\t\n\v\f\r\033");
    problems_error(files->problems, asked_at, "cannot read the %s \"%.400s\": %s%s", what,
                   file->path, error.message, has_escape ? BACKSLASH_ADVICE : "");
    return false;
}

const SceneFile *files_open(Files *files, const char *path, const char *what, Place asked_at)
{
    uint32_t index = name_map_get(&files->opened_paths, path);
    if (index != NAME_ABSENT) {
        return files->opened.items[index];
    }
    path = arena_copy_text(files->arena, path);
    SceneFile file = {.path = arena_copy_text(files->arena, true_path(files, path))};
    index = name_map_get(&files->opened_paths, file.path);
    if (index == NAME_ABSENT) {
        if (!read_text_file(files, &file, what, asked_at)) {
            return NULL;
        }
        index = files->opened.count;
        ARRAY_PUSH(&files->opened, arena_copy(files->arena, &file, sizeof file));
        name_map_set(&files->opened_paths, file.path, index);
    }
    name_map_set(&files->opened_paths, path, index);
    return files->opened.items[index];
}

const SceneFile *files_open_binary(Files *files, const char *path, Error *error)
{
    SceneFile file = {.path = arena_copy_text(files->arena, true_path(files, path))};
    uint32_t index = name_map_get(&files->binary_paths, file.path);
    if (index != NAME_ABSENT) {
        return files->binaries.items[index];
    }
    // Those that turn out to be of no use are kept too, so they need a bound of their own.
    if (files->binary_bytes > 2 * (size_t)LIMIT_ART_BYTES) {
        error_set(error, "the scene's art is past the limit of %d MiB in all",
                  LIMIT_ART_BYTES >> 20);
        return NULL;
    }
    if (!fetch(files, LIMIT_ART_FILE_BYTES, &file, error)) {
        return NULL;
    }
    files->binary_bytes += file.size;
    name_map_set(&files->binary_paths, file.path, files->binaries.count);
    ARRAY_PUSH(&files->binaries, arena_copy(files->arena, &file, sizeof file));
    return files->binaries.items[files->binaries.count - 1];
}

void files_hand_over(const Files *files, Scene *scene)
{
    uint32_t texts = scene->text_file_count = files->opened.count;
    scene->file_count = texts + files->binaries.count;
    const SceneFile **all = ARENA_NEW(files->arena, const SceneFile *, scene->file_count);
    for (uint32_t i = 0; i < scene->file_count; i++) {
        all[i] = i < texts ? files->opened.items[i] : files->binaries.items[i - texts];
    }
    scene->files = all;
}

static void offer_path(Arena *arena, const char *path, const char *folder, const char *extension,
                       Paths *paths)
{
    const char *name = path_name(path);
    if (name[0] != '.' && path_has_extension(name, extension) &&
        paths_are_alike(arena_format(arena, "%.*s", (int)(name - path), path), folder)) {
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
        offer_path(files->arena, files->given[i].path, folder, extension, paths);
    }
    bool is_builtin = starts_with(folder, BUILTIN_FOLDER);
    for (const EmbeddedFile *builtin = SCENE_BUILTIN_FILES;
         is_builtin && !has_own_builtins && builtin->path; builtin++) {
        const char *path = arena_format(files->arena, BUILTIN_FOLDER "%s", builtin->path);
        offer_path(files->arena, path, folder, extension, paths);
    }
    folder = true_path(files, folder);
    DIR *directory = is_builtin || files->given ? NULL : opendir(folder);
    if (directory) {
        for (const struct dirent *entry; (entry = readdir(directory));) {
            const char *path = arena_format(files->arena, "%s%s", folder, entry->d_name);
            offer_path(files->arena, path, folder, extension, paths);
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
    ARRAY_FREE(&files->binaries);
    name_map_free(&files->binary_paths);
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

const char *file_line(const SceneFile *file, uint32_t number)
{
    return source_line(file->bytes, number);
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

const char *path_stem(Arena *arena, const char *path)
{
    char *stem = arena_copy_text(arena, path_name(path));
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem) {
        *dot = '\0';
    }
    SceneFile text = {.bytes = stem, .size = strlen(stem)};
    if (text_is_utf8(text.bytes, text.size)) {
        file_tidy(arena, &text);
    }
    return text.bytes;
}

bool file_is_built_in(const SceneFile *file)
{
    return strncmp(file->path, BUILTIN_FOLDER, strlen(BUILTIN_FOLDER)) == 0;
}

bool files_have_built_in(const char *path)
{
    return find_built_in(path) != NULL;
}
