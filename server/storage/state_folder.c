// A checkpoint is written under another name, synced, and then renamed, so one that has its name is
// whole. They are numbered in order of writing. Only old sound ones are ever deleted: whatever
// cannot be used is renamed, for a person to look at.

#include "storage/state_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/background_job.h"
#include "storage/database.h"

#define PREFIX "checkpoint-"
#define SUFFIX ".drover"
#define STAGED ".staged-" // and the token
#define DAMAGED ".damaged"
#define UNFINISHED_NAME "unfinished.tmp"

enum {
    KEPT = 3,
    NAME_CAPACITY = 64,
};

struct StateFolder {
    const char *path;
    const Log *log;
    int descriptor; // holds the lock, which the system releases however the process ends

    // The job's, while it runs.
    ARRAY(uint64_t) numbers; // of the checkpoints, oldest first
    uint64_t last_number;    // of any file, set aside or not
    uint64_t structure;      // of their scene
    Checkpoint saving;
    const Checkpoint *staged;
    uint64_t token;
    char staged_name[2 * NAME_CAPACITY]; // empty once it has been adopted
    int failure;                         // the last save's errno
    BackgroundJob job;
};

static const char *spell_name(uint64_t number, char name[NAME_CAPACITY])
{
    snprintf(name, NAME_CAPACITY, PREFIX "%010" PRIu64 SUFFIX, number);
    return name;
}

int state_folder_make(const char *path)
{
    char *partial = memory_copy_text(path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    return mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void list_checkpoints(StateFolder *folder)
{
    DIR *listing = opendir(folder->path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0) {
            continue;
        }
        char name[NAME_CAPACITY];
        uint64_t number = strtoull(entry->d_name + strlen(PREFIX), NULL, 10);
        if (number > folder->last_number && number < INT64_MAX) {
            folder->last_number = number;
        }
        if (strcmp(entry->d_name, spell_name(number, name)) == 0) {
            ARRAY_PUSH(&folder->numbers, number);
        }
    }
    if (listing) {
        closedir(listing);
    }
    if (folder->numbers.count > 1) {
        qsort(folder->numbers.items, folder->numbers.count, sizeof(uint64_t), compare_numbers);
    }
}

StateFolder *state_folder_open(const char *path, JobPool *writers, const Log *log, Error *error)
{
    int failure = state_folder_make(path);
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0 && access(path, W_OK) == 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        StateFolder *folder = MEMORY_NEW(StateFolder);
        folder->path = path;
        folder->log = log;
        folder->job.pool = writers;
        folder->descriptor = descriptor;
        list_checkpoints(folder);
        return folder;
    }
    failure = failure ? failure : errno;
    error_set(error, "cannot keep checkpoints in %s: %s", path,
              failure == EWOULDBLOCK ? "another server is using that folder" : strerror(failure));
    if (descriptor >= 0) {
        close(descriptor);
    }
    return NULL;
}

bool state_folder_close(StateFolder *folder)
{
    if (!folder) {
        return true;
    }
    background_job_wait(&folder->job);
    bool saved = folder->failure == 0;
    close(folder->descriptor);
    checkpoint_free(&folder->saving);
    ARRAY_FREE(&folder->numbers);
    free(folder);
    return saved;
}

bool state_folder_remove_unused(const char *path)
{
    char unfinished[PATH_MAX];
    snprintf(unfinished, sizeof unfinished, "%s/" UNFINISHED_NAME, path);
    unlink(unfinished);
    return rmdir(path) == 0;
}

// Oldest first, so that a crash leaves the room as it last was, or not at all.
void state_folder_delete(StateFolder *folder)
{
    if (!folder) {
        return;
    }
    background_job_wait(&folder->job);
    for (uint32_t i = 0; i < folder->numbers.count; i++) {
        unlinkat(folder->descriptor, spell_name(folder->numbers.items[i], (char[NAME_CAPACITY]){0}),
                 0);
    }
    if (folder->staged_name[0]) {
        unlinkat(folder->descriptor, folder->staged_name, 0);
    }
    fsync(folder->descriptor);
    state_folder_remove_unused(folder->path);
    state_folder_close(folder);
}

bool state_folder_owns(const char *folder_path, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *copy = memory_copy_text(path);
    struct stat folder, parent;
    bool owns = (strncmp(name, PREFIX, strlen(PREFIX)) == 0 || !strcmp(name, UNFINISHED_NAME) ||
                 strncmp(name, DATABASE_NAME, strlen(DATABASE_NAME)) == 0) &&
                stat(folder_path, &folder) == 0 && stat(dirname(copy), &parent) == 0 &&
                folder.st_dev == parent.st_dev && folder.st_ino == parent.st_ino;
    free(copy);
    return owns;
}

// Renames the newest checkpoint, so that it is neither loaded nor deleted from now on.
static bool set_newest_aside(StateFolder *folder, const char *ending, Error *error)
{
    char name[NAME_CAPACITY];
    char new_name[2 * NAME_CAPACITY];
    spell_name(folder->numbers.items[--folder->numbers.count], name);
    snprintf(new_name, sizeof new_name, "%s%s", name, ending);
    return renameat(folder->descriptor, name, folder->descriptor, new_name) == 0 ||
           error_set(error, "cannot set %s/%s aside: %s", folder->path, name, strerror(errno));
}

// They would otherwise be deleted as the new world is saved.
bool state_folder_set_aside(StateFolder *folder, const char *ending, const char *cause,
                            const char *remedy, Error *error)
{
    assert(folder->numbers.count > 0);
    char name[NAME_CAPACITY];
    spell_name(folder->numbers.items[folder->numbers.count - 1], name);
    while (folder->numbers.count > 0) {
        if (!set_newest_aside(folder, ending, error)) {
            return false;
        }
    }
    log_event(folder->log, LOG_WARNING, "afresh", NULL,
              "%s, so the world starts afresh; the old one is kept as %s/%s%s. To go back to it, "
              "%s into an empty folder as %s, and give that folder to --state",
              cause, folder->path, name, ending, remedy, name);
    return true;
}

static bool set_old_scene_aside(StateFolder *folder, Error *error)
{
    return state_folder_set_aside(folder, ".old-scene", "the scene has changed",
                                  "undo the change, copy that file", error);
}

// Reads from the newest back, as far as the first that is not damaged. Returns how many were.
static uint32_t read_newest(const StateFolder *folder, Checkpoint *checkpoint, StoredResult *result,
                            Error *error)
{
    uint32_t damaged = 0;
    for (; damaged < folder->numbers.count; damaged++) {
        char name[NAME_CAPACITY];
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder->path,
                 spell_name(folder->numbers.items[folder->numbers.count - 1 - damaged], name));
        *result = checkpoint_read(path, checkpoint, error);
        if (*result != STORED_DAMAGED) {
            break;
        }
        log_event(folder->log, LOG_WARNING, "checkpoint_damaged", NULL,
                  "%s; it is passed over, and kept as %s" DAMAGED, error->message, name);
    }
    return damaged;
}

bool state_folder_load(StateFolder *folder, Checkpoint *checkpoint, Error *error)
{
    StoredResult result = STORED_DAMAGED;
    uint32_t damaged = read_newest(folder, checkpoint, &result, error);
    if (result == STORED_NEWER || result == STORED_UNREADABLE) {
        return false;
    }
    for (uint32_t i = 0; i < damaged; i++) {
        if (!set_newest_aside(folder, DAMAGED, error)) {
            return false;
        }
    }
    if (result == STORED_DAMAGED && damaged > 0) {
        log_event(folder->log, LOG_WARNING, "afresh", NULL,
                  "no checkpoint in %s is whole, so the world starts afresh", folder->path);
    }
    return true;
}

bool state_folder_match(StateFolder *folder, SceneStamp scene, Checkpoint *checkpoint, Error *error)
{
    folder->structure = scene.structure;
    if (folder->numbers.count == 0 || checkpoint->scene.hash == scene.hash ||
        checkpoint->scene.hash == scene.misread_hash ||
        checkpoint->scene.structure == scene.structure) {
        return true;
    }
    ARRAY_FREE(&checkpoint->world);
    return set_old_scene_aside(folder, error);
}

static int write_atomically(const StateFolder *folder, const Checkpoint *checkpoint,
                            const char *name)
{
    int file =
        openat(folder->descriptor, UNFINISHED_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        return errno;
    }
    int failure = checkpoint_write(file, checkpoint);
    if (failure == 0 && (fsync(file) != 0 || renameat(folder->descriptor, UNFINISHED_NAME,
                                                      folder->descriptor, name) != 0)) {
        failure = errno;
    }
    close(file);
    if (failure) {
        unlinkat(folder->descriptor, UNFINISHED_NAME, 0);
    } else {
        fsync(folder->descriptor);
    }
    return failure;
}

static void note_outcome(StateFolder *folder, int failure)
{
    if (failure != 0 && failure != folder->failure) {
        log_event(folder->log, LOG_ERROR, "save_failed", NULL,
                  "cannot save a checkpoint in %s: %s; the game goes on, and saving is tried again",
                  folder->path, strerror(failure));
    } else if (failure == 0 && folder->failure != 0) {
        log_event(folder->log, LOG_INFO, "save_recovered", NULL,
                  "Checkpoints are being saved again");
    }
    folder->failure = failure;
}

static void make_way(StateFolder *folder, const Checkpoint *next)
{
    Error error;
    if (folder->structure != next->scene.structure && folder->numbers.count > 0 &&
        !next->has_moved_on && !set_old_scene_aside(folder, &error)) {
        log_error(folder->log, "%s", error.message);
        folder->numbers.count = 0; // they keep their names, and are never deleted
    }
    folder->structure = next->scene.structure;
}

static void count_newest(StateFolder *folder)
{
    ARRAY_PUSH(&folder->numbers, ++folder->last_number);
    while (folder->numbers.count > KEPT) {
        unlinkat(folder->descriptor, spell_name(folder->numbers.items[0], (char[NAME_CAPACITY]){0}),
                 0);
        ARRAY_REMOVE(&folder->numbers, 0);
    }
}

static void save(void *context)
{
    StateFolder *folder = context;
    make_way(folder, &folder->saving);
    char name[NAME_CAPACITY];
    spell_name(folder->last_number + 1, name);
    note_outcome(folder, write_atomically(folder, &folder->saving, name));
    if (folder->failure == 0) {
        count_newest(folder);
    }
}

bool state_folder_is_busy(const StateFolder *folder)
{
    return background_job_is_running(&folder->job);
}

Checkpoint *state_folder_begin_save(StateFolder *folder)
{
    background_job_wait(&folder->job);
    Checkpoint *checkpoint = &folder->saving;
    checkpoint->world.count = checkpoint->bots.count = checkpoint->access.count = 0;
    checkpoint->room.count = 0;
    return checkpoint;
}

void state_folder_end_save(StateFolder *folder)
{
    background_job_start(&folder->job, save, folder);
}

static void stage(void *context)
{
    StateFolder *folder = context;
    if (folder->staged_name[0]) { // its commit failed
        unlinkat(folder->descriptor, folder->staged_name, 0);
    }
    snprintf(folder->staged_name, sizeof folder->staged_name, "%s" STAGED "%016" PRIx64,
             spell_name(folder->last_number + 1, (char[NAME_CAPACITY]){0}), folder->token);
    note_outcome(folder, write_atomically(folder, folder->staged, folder->staged_name));
}

void state_folder_stage(StateFolder *folder, const Checkpoint *checkpoint, uint64_t token)
{
    background_job_wait(&folder->job);
    folder->staged = checkpoint;
    folder->token = token;
    background_job_start(&folder->job, stage, folder);
}

bool state_folder_await_staged(StateFolder *folder)
{
    background_job_wait(&folder->job);
    return folder->failure == 0;
}

// Takes the ending off its name. Returns 0, or an errno.
static int unstage(const StateFolder *folder, const char *staged_name, const char *ending)
{
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)(ending - staged_name), staged_name);
    if (renameat(folder->descriptor, staged_name, folder->descriptor, name) != 0) {
        return errno;
    }
    fsync(folder->descriptor);
    return 0;
}

bool state_folder_adopt_staged(StateFolder *folder)
{
    make_way(folder, folder->staged);
    note_outcome(folder, unstage(folder, folder->staged_name, strstr(folder->staged_name, STAGED)));
    folder->staged_name[0] = '\0';
    if (folder->failure == 0) {
        count_newest(folder);
    } else {
        folder->last_number++;
    }
    return folder->failure == 0;
}

bool state_folder_settle(StateFolder *folder,
                         bool (*was_committed)(const void *context, uint64_t token),
                         const void *context, Error *error)
{
    int failure = 0;
    DIR *listing = opendir(folder->path);
    for (const struct dirent *entry; listing && !failure && (entry = readdir(listing));) {
        const char *ending = strstr(entry->d_name, STAGED);
        if (!ending || strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0) {
            continue;
        }
        if (was_committed(context, strtoull(ending + strlen(STAGED), NULL, 16))) {
            failure = unstage(folder, entry->d_name, ending);
        } else {
            unlinkat(folder->descriptor, entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
    folder->numbers.count = 0;
    list_checkpoints(folder);
    return failure == 0 || error_set(error, "cannot finish the last save in %s: %s", folder->path,
                                     strerror(failure));
}
