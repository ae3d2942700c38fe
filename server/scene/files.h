// Where a scene's files come from: the disk, the program itself, or a list in memory. Whatever is
// opened is kept, so that the same scene can be loaded again from that list alone.

#pragma once

#include "scene/description.h"
#include "scene/name_map.h"
#include "scene/problems.h"

// The folder that built-in files appear to be in.
#define BUILTIN_FOLDER "(built-in)/"

typedef ARRAY(const char *) Paths;

typedef struct Files {
    Arena *arena;
    Problems *problems;
    const SceneFile *given; // null to read from the disk
    uint32_t given_count;
    ARRAY(const SceneFile *) opened;
    NameMap opened_paths;
} Files;

// Null if it cannot be read, which is reported at `asked_at` with `what` it was meant to be.
const SceneFile *files_open(Files *files, const char *path, const char *what, Place asked_at);
// Appends the paths in a folder, which ends in a slash, that have an extension such as ".lua".
void files_list(Files *files, const char *folder, const char *extension, Paths *paths);
void files_free(Files *files);

// What a path that is written in the file `beside` refers to.
const char *path_beside(Arena *arena, const char *beside, const char *path);
// In any letter case.
bool path_has_extension(const char *path, const char *extension);
// Its name without folder or extension.
const char *path_stem(Arena *arena, const char *path);

Place file_place_at(const SceneFile *file, size_t offset);
