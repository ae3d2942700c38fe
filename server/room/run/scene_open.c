#include "room/run/scene_open.h"

#include "base/memory.h"
#include "world/catalogue.h"
#include "world/check.h"

// Adds the checks that need more than the loader has.
static Scene *check(Scene *scene, Problems *problems)
{
    if (scene) {
        scripts_check(scene, problems);
        orders_check(scene, problems);
    }
    if (problems->error_count > 0) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

Scene *scene_open_quietly(const char *name_or_path, Problems *problems)
{
    return check(scene_load(name_or_path, problems), problems);
}

Scene *scene_open_files(const SceneFile *files, uint32_t file_count, Problems *problems)
{
    return check(scene_load_files(files, file_count, problems), problems);
}

void scene_log_problems(Problems *problems, const Log *log)
{
    // Each line starts with its own place, where an editor looks for it.
    Log plain = *log;
    plain.program = NULL;
    LogLevel level = problems->error_count > 0 ? LOG_ERROR : LOG_WARNING;
    for (const char *line = problems_describe(problems); *line;) {
        size_t size = strcspn(line, "\n");
        log_event(&plain, level, "scene_problem", NULL, "%.*s", (int)size, line);
        line += size + (line[size] == '\n');
    }
}

Scene *scene_open(const char *name_or_path, const Log *log)
{
    Problems problems = {0};
    Scene *scene = scene_open_quietly(name_or_path, &problems);
    scene_log_problems(&problems, log);
    problems_free(&problems);
    return scene;
}

bool scene_check_outputs(const Scene *scene, OutputPlan plan, Error *error)
{
    const char **inputs = memory_zeroed(scene->file_count, sizeof *inputs);
    for (uint32_t i = 0; i < scene->file_count; i++) {
        inputs[i] = scene->files[i]->path;
    }
    plan.inputs = inputs;
    plan.input_count = scene->file_count;
    bool is_fine = outputs_check(&plan, error);
    free(inputs);
    return is_fine;
}
