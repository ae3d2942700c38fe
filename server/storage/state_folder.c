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

#define PREFIX "checkpoint-"
#define SUFFIX ".drover"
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
    uint64_t fingerprint;    // of their scene
    Checkpoint saving;
    int failure; // the last save's errno
    BackgroundJob job;
};

static const char *spell_name(uint64_t number, char name[NAME_CAPACITY])
{
    snprintf(name, NAME_CAPACITY, PREFIX "%010" PRIu64 SUFFIX, number);
    return name;
}

static int make_folders(const char *path)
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
    int failure = make_folders(path);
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
    rmdir(folder->path);
    state_folder_close(folder);
}

bool state_folder_owns(const char *folder_path, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *copy = memory_copy_text(path);
    struct stat folder, parent;
    bool owns = (strncmp(name, PREFIX, strlen(PREFIX)) == 0 || !strcmp(name, UNFINISHED_NAME)) &&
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

// Those of a scene that has changed would otherwise be deleted as the new world is saved.
static bool set_all_aside(StateFolder *folder, Error *error)
{
    char name[NAME_CAPACITY];
    spell_name(folder->numbers.items[folder->numbers.count - 1], name);
    while (folder->numbers.count > 0) {
        if (!set_newest_aside(folder, ".old-scene", error)) {
            return false;
        }
    }
    log_event(
        folder->log, LOG_WARNING, "afresh", NULL,
        "the scene has changed, so the world starts afresh; the old one is kept as "
        "%s/%s.old-scene. To go back to it, undo the change, copy that file into an empty folder "
        "as %s, and give that folder to --state",
        folder->path, name, name);
    return true;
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
                  "%s; it is passed over, and kept as %s.damaged", error->message, name);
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
        if (!set_newest_aside(folder, ".damaged", error)) {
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
    folder->fingerprint = scene.fingerprint;
    if (folder->numbers.count == 0 || checkpoint->scene.hash == scene.hash ||
        checkpoint->scene.hash == scene.misread_hash ||
        checkpoint->scene.fingerprint == scene.fingerprint) {
        return true;
    }
    ARRAY_FREE(&checkpoint->world);
    return set_all_aside(folder, error);
}

static int write_atomically(const StateFolder *folder, const char *name)
{
    int file =
        openat(folder->descriptor, UNFINISHED_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        return errno;
    }
    int failure = checkpoint_write(file, &folder->saving);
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

static void save(void *context)
{
    StateFolder *folder = context;
    Error error;
    if (folder->fingerprint != folder->saving.scene.fingerprint && folder->numbers.count > 0 &&
        !folder->saving.has_moved_on && !set_all_aside(folder, &error)) {
        log_error(folder->log, "%s", error.message);
        folder->numbers.count = 0; // they keep their names, and are never deleted
    }
    folder->fingerprint = folder->saving.scene.fingerprint;
    char name[NAME_CAPACITY];
    int failure = write_atomically(folder, spell_name(folder->last_number + 1, name));
    if (failure != 0 && failure != folder->failure) {
        log_event(folder->log, LOG_ERROR, "save_failed", NULL,
                  "cannot save a checkpoint in %s: %s; the game goes on, and saving is tried again",
                  folder->path, strerror(failure));
    } else if (failure == 0 && folder->failure != 0) {
        log_event(folder->log, LOG_INFO, "save_recovered", NULL,
                  "Checkpoints are being saved again");
    }
    folder->failure = failure;
    if (failure != 0) {
        return;
    }
    ARRAY_PUSH(&folder->numbers, ++folder->last_number);
    while (folder->numbers.count > KEPT) {
        unlinkat(folder->descriptor, spell_name(folder->numbers.items[0], name), 0);
        ARRAY_REMOVE(&folder->numbers, 0);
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
