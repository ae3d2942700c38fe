// The files are polled by path. Notifications follow a file and not its name, so they lose track of
// an editor that saves by renaming, and they do not cross into a container from a Mac or Windows.
//
// A load starts once the files have held still for one poll, and runs off the loop's thread. A
// scene with errors is tried again and again, since the cure may be a file that is not there yet.
// Whether anything has really changed is decided by the fingerprint of what was loaded.

#include "host/watch.h"

#include <libgen.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/memory.h"
#include "room/run/scene_open.h"
#include "scene/fingerprint.h"

enum {
    POLL_MS = 150,
    RETRY_POLLS = 6,
};

struct Watch {
    uv_timer_t timer;
    uv_work_t work;
    const char *path;
    const Log *log;
    bool is_loading, is_closed;

    ARRAY(const char *) watched;
    Arena arena; // for those paths
    uint32_t polls_since_load;
    uint64_t polled_stamp, loaded_stamp;
    uint64_t files_hash;    // of the bytes last loaded
    uint64_t fingerprint;   // of the scene in use
    uint64_t problems_hash; // of the errors last shown; 0 while there are none
    Scene *ready;

    // The loading thread's, while it runs.
    Scene *loaded;
    uint64_t loaded_fingerprint;
    Problems problems;
};

// Watches this scene's files from now on, and returns a hash of their bytes.
static uint64_t note_scene(Watch *watch, const Scene *scene)
{
    watch->watched.count = 0;
    arena_reset(&watch->arena);
    // A move order joins a scene just by being put in this folder.
    const char *folder = dirname(arena_copy_text(&watch->arena, watch->path));
    ARRAY_PUSH(&watch->watched, arena_format(&watch->arena, "%s/orders", folder));

    uint64_t hash = 0;
    for (uint32_t i = 0; i < scene->file_count; i++) {
        const SceneFile *file = scene->files[i];
        ARRAY_PUSH(&watch->watched, arena_copy_text(&watch->arena, file->path));
        hash = hash_bytes(hash, file->path, strlen(file->path));
        hash = hash_bytes(hash, file->bytes, file->size);
    }
    return hash;
}

static uint64_t stamp_files(const Watch *watch)
{
    uint64_t stamp = 1;
    for (uint32_t i = 0; i < watch->watched.count; i++) {
        struct stat file = {0};
        (void)stat(watch->watched.items[i], &file);
        uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctim.tv_sec,
                            (uint64_t)file.st_ctim.tv_nsec};
        stamp = hash_bytes(stamp, facts, sizeof facts);
    }
    return stamp;
}

static void reject(Watch *watch)
{
    const char *text = problems_describe(&watch->problems);
    uint64_t hash = hash_bytes(0, text, strlen(text));
    if (hash != watch->problems_hash) {
        watch->problems_hash = hash;
        scene_log_problems(&watch->problems, watch->log);
        log_event(watch->log, LOG_WARNING, "reload_failed", NULL,
                  "%s has errors, so the old scene stays", watch->path);
    }
}

static void accept_loaded(Watch *watch)
{
    uint64_t hash = note_scene(watch, watch->loaded);
    if (watch->loaded_fingerprint != watch->fingerprint) {
        scene_log_problems(&watch->problems, watch->log);
        scene_free(watch->ready);
        watch->ready = watch->loaded;
        watch->loaded = NULL;
    } else if (hash != watch->files_hash || watch->problems_hash != 0) {
        scene_log_problems(&watch->problems, watch->log);
        log_event(watch->log, LOG_INFO, "unchanged", NULL,
                  "%s still describes the same world, so the game goes on", watch->path);
    }
    watch->files_hash = hash;
    watch->fingerprint = watch->loaded_fingerprint;
    watch->problems_hash = 0;
}

static void free_if_finished(Watch *watch)
{
    if (watch->is_loading || !watch->is_closed) {
        return;
    }
    arena_free(&watch->arena);
    ARRAY_FREE(&watch->watched);
    scene_free(watch->ready);
    free(watch);
}

static void load(uv_work_t *work)
{
    Watch *watch = work->data;
    watch->loaded = scene_open_quietly(watch->path, &watch->problems);
    watch->loaded_fingerprint = watch->loaded ? scene_fingerprint(watch->loaded) : 0;
}

static void finish_load(uv_work_t *work, int status)
{
    (void)status;
    Watch *watch = work->data;
    if (watch->loaded) {
        accept_loaded(watch);
    } else {
        reject(watch);
    }
    scene_free(watch->loaded);
    problems_free(&watch->problems);
    watch->problems = (Problems){0};
    watch->is_loading = false;
    watch->polls_since_load = 0;
    free_if_finished(watch);
}

static void poll_files(uv_timer_t *timer)
{
    Watch *watch = timer->data;
    uint64_t stamp = stamp_files(watch);
    bool should_retry = watch->problems_hash != 0 && ++watch->polls_since_load >= RETRY_POLLS;
    if ((stamp != watch->loaded_stamp || should_retry) && stamp == watch->polled_stamp &&
        !watch->is_loading) {
        watch->loaded_stamp = stamp;
        watch->is_loading = uv_queue_work(timer->loop, &watch->work, load, finish_load) == 0;
    }
    watch->polled_stamp = stamp;
}

Watch *watch_create(uv_loop_t *loop, const char *path, const Scene *scene, const Log *log)
{
    Watch *watch = MEMORY_NEW(Watch);
    *watch = (Watch){.path = path, .log = log, .work.data = watch, .timer.data = watch};
    watch->files_hash = note_scene(watch, scene);
    watch->fingerprint = scene_fingerprint(scene);
    uv_timer_init(loop, &watch->timer);
    uv_timer_start(&watch->timer, poll_files, POLL_MS, POLL_MS);
    return watch;
}

static void finish_close(uv_handle_t *timer)
{
    Watch *watch = timer->data;
    watch->is_closed = true;
    free_if_finished(watch);
}

void watch_close(Watch *watch)
{
    if (watch) {
        uv_close((uv_handle_t *)&watch->timer, finish_close);
    }
}

Scene *watch_take_scene(Watch *watch)
{
    Scene *scene = watch->ready;
    watch->ready = NULL;
    return scene;
}
