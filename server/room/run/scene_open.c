#include "room/run/scene_open.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/memory.h"
#include "scene/links.h"
#include "scene/name_map.h"
#include "scene/paths.h"
#include "world/catalogue.h"
#include "world/check.h"

// Those that need more than the loader has.
static void add_checks(const Scene *scene, Problems *problems)
{
    scripts_check(scene, problems);
    orders_check(scene, problems);
}

static Scene *check(Scene *scene, Problems *problems)
{
    if (scene) {
        add_checks(scene, problems);
    }
    if (problems->error_count > 0) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

// A search, breadth first, through the scenes that one leads to.
typedef struct Tour {
    Problems *problems;
    Arena arena;
    const Scene *scene; // whose links are being read
    NameMap seen;       // by real path, so that a cycle ends however its links are spelled
    ARRAY(const char *) sources;
} Tour;

// False if there is no such scene.
static bool add_stop(Tour *tour, const char *source)
{
    const char *key = source;
    if (!scene_is_builtin(source)) {
        char *real = realpath(path_on_disk(&tour->arena, source), NULL);
        key = real ? arena_copy_text(&tour->arena, real) : NULL;
        free(real);
    }
    if (key && name_map_add(&tour->seen, key, tour->sources.count) == tour->sources.count) {
        ARRAY_PUSH(&tour->sources, arena_copy_text(&tour->arena, source));
    }
    return key != NULL;
}

static void follow_link(void *context, SceneLink link, bool is_sure)
{
    Tour *tour = context;
    const char *source = scene_link_source(tour->scene, link.text, &tour->arena);
    if (!add_stop(tour, source)) {
        (is_sure ? problems_error : problems_warn)(
            tour->problems, link.place,
            "unknown scene \"%s\": it is not built in, and there is no file %s", link.text, source);
    } else if (tour->sources.count > LIMIT_LINKED_SCENES) {
        problems_error(tour->problems, link.place, "this leads past the limit of %d linked scenes",
                       LIMIT_LINKED_SCENES);
        tour->sources.count--;
    }
}

static void check_links(const Scene *first, const char *source, Problems *problems)
{
    Tour tour = {.problems = problems, .scene = first};
    add_stop(&tour, source);
    uint32_t next = tour.sources.count;
    scene_visit_links(first, &tour.arena, follow_link, &tour);
    for (; next < tour.sources.count; next++) {
        Scene *scene = scene_load(tour.sources.items[next], problems);
        if (scene) {
            add_checks(scene, problems);
            tour.scene = scene;
            scene_visit_links(scene, &tour.arena, follow_link, &tour);
        }
        scene_free(scene);
    }
    name_map_free(&tour.seen);
    ARRAY_FREE(&tour.sources);
    arena_free(&tour.arena);
}

Scene *scene_open_quietly(const char *name_or_path, Problems *problems)
{
    Scene *scene = scene_load(name_or_path, problems);
    if (scene) {
        check_links(scene, name_or_path, problems);
    }
    return check(scene, problems);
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

Scene *scene_open_next(const char *source, const Log *log)
{
    Problems problems = {0};
    Scene *scene = check(scene_load(source, &problems), &problems);
    if (!scene) {
        scene_log_problems(&problems, log);
        log_event(log, LOG_ERROR, "scene_refused", NULL,
                  "cannot change to the scene %s; the present one goes on", source);
    }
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
