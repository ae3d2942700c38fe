// Where a scene's files come from: the disk, the program itself, or a list in memory. Whatever is
// opened is kept, so that the same scene can be loaded again from that list alone.

#pragma once

#include "scene/description.h"
#include "scene/name_map.h"
#include "scene/paths.h"
#include "scene/problems.h"

// The folder that built-in files appear to be in.
#define BUILTIN_FOLDER "(built-in)/"

#define BACKSLASH_ADVICE "; between double quotes \\ starts an escape, so write a path with /"

typedef ARRAY(const char *) Paths;

typedef struct Files {
    Arena *arena;
    Problems *problems;
    const SceneFile *given; // null to read from the disk
    uint32_t given_count;
    ARRAY(const SceneFile *) opened, binaries;
    NameMap opened_paths, binary_paths;
    size_t binary_bytes;
} Files;

// Null if it cannot be read, which is reported at `asked_at` with `what` it was meant to be.
const SceneFile *files_open(Files *files, const char *path, const char *what, Place asked_at);
// A picture or a sound, or null.
const SceneFile *files_open_binary(Files *files, const char *path, Error *error);
// Gives the scene the list of all that have been opened.
void files_hand_over(const Files *files, Scene *scene);
// Appends the paths in a folder, which ends in a slash, that have an extension such as ".lua".
void files_list(Files *files, const char *folder, const char *extension, Paths *paths);
void files_free(Files *files);

Place file_place_at(const SceneFile *file, size_t offset);
// The text from the start of that line, or of the last.
const char *file_line(const SceneFile *file, uint32_t number);

// A path's name without the extension, as tidy UTF-8 if it is UTF-8 at all.
const char *path_stem(Arena *arena, const char *path);

// Whether the path, which starts with BUILTIN_FOLDER if so, is that of a file in the program.
bool files_have_built_in(const char *path);
bool file_is_built_in(const SceneFile *file);

// As typography_tidy().
void file_tidy(Arena *arena, SceneFile *file);
