// Windows and macOS find a file whatever the case of its name, so a scene that was made there may
// never have had it right.

#include "scene/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <utf8proc.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_beside(Arena *arena, const char *beside, const char *path)
{
    while (path[0] == '.' && (path[1] == '/' || path[1] == '\\')) {
        path += 2;
    }
    int folder_size = path[0] == '/' ? 0 : (int)(path_name(beside) - beside);
    char *joined = arena_format(arena, "%.*s%s", folder_size, beside, path);
    for (char *at = joined + folder_size; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return joined;
}

// Null for what is not UTF-8, or is too long to be a path.
static char *fold(const char *path)
{
    return strnlen(path, PATH_MAX) < PATH_MAX
               ? (char *)utf8proc_NFKC_Casefold((const uint8_t *)path)
               : NULL;
}

bool paths_are_alike(const char *a, const char *b)
{
    char *folded_a = fold(a), *folded_b = fold(b);
    bool are_alike = folded_a && folded_b ? !strcmp(folded_a, folded_b) : !strcasecmp(a, b);
    free(folded_a);
    free(folded_b);
    return are_alike;
}

const char *path_on_disk(Arena *arena, const char *path)
{
    const char *name = path_name(path);
    if (!path[0] || access(path, F_OK) == 0 || errno != ENOENT) {
        return path;
    }
    const char *folder = "";
    if (name > path) {
        const char *written = arena_format(arena, "%.*s", (int)(name - 1 - path), path);
        folder = arena_format(arena, "%s/", path_on_disk(arena, written));
    }
    const char *found = arena_format(arena, "%s%s", folder, name);
    DIR *directory = access(found, F_OK) == 0 ? NULL : opendir(folder[0] ? folder : ".");
    if (!directory) {
        return found;
    }
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (paths_are_alike(entry->d_name, name)) {
            found = arena_format(arena, "%s%s", folder, entry->d_name);
            count++;
        }
    }
    closedir(directory);
    return count == 1 ? found : path;
}
