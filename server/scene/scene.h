// Loads a scene, and reports all that is wrong with it at once.

#pragma once

#include "common/array.h"
#include "scene/description.h"

typedef struct Problem {
    Place place;
    bool is_warning;
    const char *message;
} Problem;

// A zeroed list is empty. It owns its text; problems_free() releases it.
typedef struct Problems {
    ARRAY(Problem) list;
    uint32_t error_count;
    Arena arena;
} Problems;

__attribute__((format(printf, 3, 4))) void problems_error(Problems *problems, Place place,
                                                          const char *format, ...);
__attribute__((format(printf, 3, 4))) void problems_warn(Problems *problems, Place place,
                                                         const char *format, ...);
// One "FILE:LINE:COLUMN: error: cause" line for each, in the order of the files. The list owns it.
const char *problems_describe(Problems *problems);
void problems_free(Problems *problems);

// Each returns a scene for scene_free(), or null if there was an error among the problems.

// From a built-in name or a path.
Scene *scene_load(const char *name_or_path, Problems *problems);
// From files in memory, the scene's own first, as in Scene.files. It keeps copies.
Scene *scene_load_files(const SceneFile *files, uint32_t file_count, Problems *problems);

void scene_free(Scene *scene);

// The names of the built-in scenes in turn, then null.
const char *scene_builtin_name(uint32_t index);
