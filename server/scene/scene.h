// Loads a scene, and reports all that is wrong with it at once.

#pragma once

#include "scene/description.h"
#include "scene/problems.h"

// Each returns a scene for scene_free(), or null if there was an error among the problems.

// From a built-in name or a path.
Scene *scene_load(const char *name_or_path, Problems *problems);
// From files in memory, the scene's own first, as in Scene.files. It keeps copies.
Scene *scene_load_files(const SceneFile *files, uint32_t file_count, Problems *problems);

// A scene never changes, so threads may share one. It lasts until each share has been freed.
Scene *scene_share(const Scene *scene);
void scene_free(Scene *scene);

// Gives each list of actions once, however many definitions share it.
void scene_visit_actions(const Scene *scene, void (*visit)(void *context, ActionList actions),
                         void *context);

// The names of the built-in scenes in turn, then null.
const char *scene_builtin_name(uint32_t index);
// Also true for the path of a file that is built in, such as a later level of a game.
bool scene_is_builtin(const char *name_or_path);
