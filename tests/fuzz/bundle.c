#include "fuzz/bundle.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"
#include "base/text.h"
#include "room/run/scene_open.h"
#include "scene/scene.h"

enum {
    MOST_FILES = 8
};

extern const EmbeddedFile FUZZ_SCENES[];

static const char MARK[] = "\n=== ";

typedef Scene *Opener(const SceneFile *files, uint32_t file_count, Problems *problems);

static void check_problems(Problems *problems, const Scene *scene)
{
    assert((scene == NULL) == (problems->error_count > 0));
    const char *text = problems_describe(problems);
    assert(text_is_utf8(text, strlen(text)) && !strchr(text, '\x1b'));
    for (uint32_t i = 0; i < problems->list.count; i++) {
        const Problem *problem = &problems->list.items[i];
        assert(problem->message[0] && !strchr(problem->message, '\n'));
        assert(problem->is_warning || (problem->place.file && problem->place.line > 0));
    }
}

static Scene *open_with(Opener *open, const char *scene, const char *path, const void *bundle,
                        size_t size)
{
    SceneFile files[MOST_FILES] = {{"scene.yaml", scene, scene ? strlen(scene) : 0}};
    uint32_t count = scene != NULL;
    Problems problems = {0};
    for (const char *at = bundle, *end = at + size; count < MOST_FILES;) {
        const char *mark = memmem(at, (size_t)(end - at), MARK, strlen(MARK));
        const char *name = mark ? mark + strlen(MARK) : end;
        const char *name_end = memchr(name, '\n', (size_t)(end - name));
        files[count++] = (SceneFile){path, at, (size_t)((name_end ? mark : end) - at)};
        if (!name_end) {
            break;
        }
        path = arena_format(&problems.arena, "%.*s", (int)(name_end - name), name);
        at = name_end + 1;
    }
    Scene *opened = open(files, count, &problems);
    check_problems(&problems, opened);
    problems_free(&problems);
    return opened;
}

Scene *bundle_open(const char *scene, const char *path, const void *bundle, size_t size)
{
    return open_with(scene_open_files, scene, path, bundle, size);
}

// Its scripts are known to be sound, and checking them for every input would be slow.
Scene *bundle_load(const char *stem)
{
    const EmbeddedFile *file = FUZZ_SCENES;
    while (strcmp(file->stem, stem) != 0) {
        file++;
    }
    Scene *scene = open_with(scene_load_files, NULL, "scene.yaml", file->bytes, file->size);
    assert(scene);
    return scene;
}
