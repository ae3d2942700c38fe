// The one way that a command gets its scene, so that all of them refuse the same mistakes.

#pragma once

#include "os/log.h"
#include "os/output.h"
#include "scene/scene.h"

// Loads and checks a built-in name or a path, and every scene that it leads to. Null if there was
// an error among the problems.
Scene *scene_open_quietly(const char *name_or_path, Problems *problems);
// The same from files in memory, as in Scene.files, but that no link is followed.
Scene *scene_open_files(const SceneFile *files, uint32_t file_count, Problems *problems);
// Logs each problem as a line of its own.
void scene_log_problems(Problems *problems, const Log *log);

// Opens a name or a path, and logs its problems.
Scene *scene_open(const char *name_or_path, const Log *log);

// For a game that is changing scene: opens that one alone, and logs only a failure.
Scene *scene_open_next(const char *source, const Log *log);

// outputs_check(), with the scene's files for the plan's inputs.
bool scene_check_outputs(const Scene *scene, OutputPlan plan, Error *error);
