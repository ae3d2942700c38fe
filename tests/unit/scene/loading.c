#include "unit/scene/loading.h"

#include <stdio.h>
#include <string.h>

int loading_begin(void **state)
{
    Loading *loading = MEMORY_NEW(Loading);
    ARRAY_RESIZE(&loading->beside, 1);
    loading->beside.items[0].path = "yard.yaml";
    *state = loading;
    return 0;
}

int loading_end(void **state)
{
    Loading *loading = *state;
    for (uint32_t i = 0; i < loading->scenes.count; i++) {
        scene_free(loading->scenes.items[i]);
    }
    ARRAY_FREE(&loading->scenes);
    ARRAY_FREE(&loading->beside);
    arena_free(&loading->arena);
    free(loading);
    return 0;
}

void put_file(Loading *loading, const char *path, const char *text)
{
    SceneFile file = {path, text, strlen(text)};
    for (uint32_t i = 0; i < loading->beside.count; i++) {
        if (strcmp(loading->beside.items[i].path, path) == 0) {
            loading->beside.items[i] = file;
            return;
        }
    }
    ARRAY_PUSH(&loading->beside, file);
}

const Scene *try_bytes(Loading *loading, const char *bytes, size_t size)
{
    loading->beside.items[0] = (SceneFile){"yard.yaml", bytes, size};
    Problems problems = {0};
    Scene *scene = scene_load_files(loading->beside.items, loading->beside.count, &problems);
    assert_int_equal(scene == NULL, problems.error_count > 0);
    loading->report = arena_copy_text(&loading->arena, problems_describe(&problems));
    loading->problem_count = problems.list.count;
    problems_free(&problems);
    ARRAY_PUSH(&loading->scenes, scene);
    return scene;
}

const Scene *try_load(Loading *loading, const char *text)
{
    return try_bytes(loading, text, strlen(text));
}

const Scene *load(Loading *loading, const char *text)
{
    const Scene *scene = try_load(loading, text);
    if (!scene) {
        fail_msg("%.2000s", loading->report);
    }
    return scene;
}

void expect_problem(Loading *loading, const char *text, const char *expected)
{
    try_load(loading, text);
    if (loading->problem_count != 1 || !strstr(loading->report, expected)) {
        fail_msg("expected only <%s> of\n%.300s\nbut got\n%.600s", expected, text, loading->report);
    }
}

const ActorDef *find_actor(const Scene *scene, const char *name)
{
    for (uint32_t i = 0; i < scene->definitions.count; i++) {
        const ActorDef *def = scene->definitions.items[i];
        if (def->name && strcmp(def->name, name) == 0) {
            return def;
        }
    }
    fail();
    return NULL;
}

const char *repeated(Loading *loading, const char *format, int count)
{
    const char *mark = strstr(format, "%d");
    char *text = arena_allocate(&loading->arena, (size_t)count + 1, strlen(format) + 10),
         *end = text;
    for (int i = 0; i < count; i++) {
        end += mark ? sprintf(end, "%.*s%d%s", (int)(mark - format), format, i, mark + 2)
                    : sprintf(end, "%s", format);
    }
    return text;
}
