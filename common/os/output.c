// A file's kind is told by what is in it, never by its name. Whoever writes a regular file holds
// flock() on it, which the system releases however the process ends.

#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    HEAD_BYTES = 512,
    MOST_LINKS = 40, // as many as Linux follows
};

// A signature is the format's own kind of comment, followed by the format's ending.
#define PNG_SIGNATURE "\0\0\0\24tEXtSoftware\0drover-view\374\135\146\160\0\0\0\0IEND\256B`\202"
#define MP4_SIGNATURE "\0\0\0\23freedrover-view"
#define GIF_SIGNATURE "!\376\13drover-view\0;"
// Until it is signed, a file has this extended attribute, so that what a crash leaves is known too.
#define UNSIGNED_ATTRIBUTE "user.drover.unsigned"
#define SIGNED(text, ending)                                                                       \
    .signature = (text), .signature_size = sizeof(text) - 1, .ending_size = (ending)

static const struct {
    const char *noun;
    const char *head; // a pattern for fnmatch()
    const char *signature;
    size_t signature_size, ending_size;
} KINDS[OUTPUT_KIND_COUNT] = {
    [OUTPUT_TRACE] = {"trace", .head = "{\"tick\":[0-9]*,\"event\":\"*"},
    [OUTPUT_RECORDING] = {"recording", .head = OUTPUT_RECORDING_START "*"},
    [OUTPUT_REPORT] = {"report", .head = "<!DOCTYPE html>*" OUTPUT_REPORT_TITLE "*"},
    [OUTPUT_PATH_PICTURE] =
        {"picture of paths",
         .head = "<svg *>\n<rect width=\"100%\" height=\"100%\" fill=\"#3b4048\"/>*"},
    [OUTPUT_SCREENSHOT] = {"screenshot", SIGNED(PNG_SIGNATURE, 12)},
    [OUTPUT_MP4] = {"video", SIGNED(MP4_SIGNATURE, 0)},
    [OUTPUT_GIF] = {"GIF", SIGNED(GIF_SIGNATURE, 1)},
};

static bool is_standard_output(const Output *output)
{
    return output->kind == OUTPUT_TRACE && strcmp(output->path, "-") == 0;
}

static bool refuse(const Output *output, const char *cause, Error *error)
{
    return error_set(error, "cannot write the %s to %s: %s", KINDS[output->kind].noun, output->path,
                     cause);
}

static bool holds_kind(int descriptor, off_t size, OutputKind kind)
{
    char bytes[HEAD_BYTES + 1] = {0};
    if (KINDS[kind].head) {
        return pread(descriptor, bytes, HEAD_BYTES, 0) > 0 &&
               fnmatch(KINDS[kind].head, bytes, 0) == 0;
    }
    if (fgetxattr(descriptor, UNSIGNED_ATTRIBUTE, bytes, HEAD_BYTES) > 0) {
        return strcmp(bytes, KINDS[kind].noun) == 0;
    }
    size_t wanted = KINDS[kind].signature_size;
    return pread(descriptor, bytes, wanted, size - (off_t)wanted) == (ssize_t)wanted &&
           memcmp(bytes, KINDS[kind].signature, wanted) == 0;
}

// Takes the lock on an open regular file, and checks what is in it.
static bool claim(const Output *output, int descriptor, struct stat *facts, Error *error)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return refuse(output, "another program is writing that file", error);
    }
    if (fstat(descriptor, facts) != 0) {
        return refuse(output, strerror(errno), error);
    }
    if (facts->st_size == 0 || holds_kind(descriptor, facts->st_size, output->kind)) {
        return true;
    }
    error_set(error, "that file is not a %s by drover; choose another name, or remove it",
              KINDS[output->kind].noun);
    return refuse(output, error->message, error);
}

// The name that the last part of a path leads to through links, though nothing may be there yet.
static void follow_links(const char *path, char found[PATH_MAX])
{
    snprintf(found, PATH_MAX, "%s", path);
    char target[PATH_MAX];
    ssize_t size;
    for (int i = 0; i < MOST_LINKS && (size = readlink(found, target, sizeof target)) > 0; i++) {
        const char *slash = strrchr(found, '/');
        size_t kept = slash && target[0] != '/' ? (size_t)(slash + 1 - found) : 0;
        snprintf(found + kept, PATH_MAX - kept, "%.*s", (int)size, target);
    }
}

// Where an output goes: a file that is there, or a name in a folder.
typedef struct Target {
    struct stat facts;       // of the one or the other; zeroed if neither is there
    char name[NAME_MAX + 1]; // empty for a file that is there
} Target;

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino != 0 && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool check_folder(const Output *output, const OutputPlan *plan, Target *target, Error *error)
{
    char path[PATH_MAX];
    follow_links(output->path, path);
    const char *slash = strrchr(path, '/');
    snprintf(target->name, sizeof target->name, "%.*s", NAME_MAX, slash ? slash + 1 : path);
    const char *folder = dirname(path);
    if (target->name[0] == '\0') {
        return refuse(output, strerror(ENOENT), error);
    }
    return (stat(folder, &target->facts) == 0 && access(folder, W_OK) == 0) ||
           (errno == ENOENT && plan->makes_folders) || refuse(output, strerror(errno), error);
}

static bool check_file(const Output *output, const OutputPlan *plan, const struct stat *facts,
                       Error *error)
{
    if (S_ISDIR(facts->st_mode) || S_ISBLK(facts->st_mode)) {
        return refuse(output, S_ISDIR(facts->st_mode) ? strerror(EISDIR) : "it is a disk", error);
    }
    if (!S_ISREG(facts->st_mode)) {
        return access(output->path, W_OK) == 0 || refuse(output, strerror(errno), error);
    }
    for (uint32_t i = 0; i < plan->input_count; i++) {
        struct stat input;
        if (stat(plan->inputs[i], &input) == 0 && is_same_file(&input, facts)) {
            error_set(error, "that would overwrite the input %s", plan->inputs[i]);
            return refuse(output, error->message, error);
        }
    }
    int descriptor = open(output->path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
        return refuse(output, strerror(errno), error);
    }
    bool is_free = claim(output, descriptor, &(struct stat){0}, error);
    close(descriptor);
    return is_free;
}

static bool check_one(const Output *output, const OutputPlan *plan, Target *target, Error *error)
{
    if (is_standard_output(output)) {
        (void)fstat(STDOUT_FILENO, &target->facts);
        return true;
    }
    if (stat(output->path, &target->facts) == 0) {
        return check_file(output, plan, &target->facts, error);
    }
    return errno == ENOENT ? check_folder(output, plan, target, error)
                           : refuse(output, strerror(errno), error);
}

bool outputs_check(const OutputPlan *plan, Error *error)
{
    Target targets[COUNT_OF(plan->outputs)] = {0};
    for (size_t i = 0; i < COUNT_OF(plan->outputs); i++) {
        const Output *output = &plan->outputs[i];
        if (output->path && !check_one(output, plan, &targets[i], error)) {
            return false;
        }
        for (size_t j = 0; j < i && !S_ISCHR(targets[i].facts.st_mode); j++) {
            if (is_same_file(&targets[i].facts, &targets[j].facts) &&
                strcmp(targets[i].name, targets[j].name) == 0) {
                error_set(error, "the %s goes there too", KINDS[plan->outputs[j].kind].noun);
                return refuse(output, error->message, error);
            }
        }
    }
    return true;
}

// Only the holder of the file's lock gets here, so nobody else is choosing among these names.
static bool set_aside(const Output *output, Error *error)
{
    char path[PATH_MAX];
    char kept[PATH_MAX + 64];
    follow_links(output->path, path);
    int size = snprintf(kept, sizeof kept, "%s.before-%" PRIu64, path, output->first_tick);
    for (uint32_t number = 2; lstat(kept, &(struct stat){0}) == 0; number++) {
        snprintf(kept + size, sizeof kept - (size_t)size, ".%u", number);
    }
    if (rename(path, kept) != 0) {
        error_set(error, "the earlier one cannot be set aside: %s", strerror(errno));
        return refuse(output, error->message, error);
    }
    log_info(output->log, "The earlier recording is now %s", kept);
    return true;
}

static void mark_unsigned(int descriptor, OutputKind kind)
{
    if (KINDS[kind].signature) {
        fsetxattr(descriptor, UNSIGNED_ATTRIBUTE, KINDS[kind].noun, strlen(KINDS[kind].noun), 0);
    }
}

static int open_regular(const Output *output, Error *error)
{
    for (bool is_fine = true; is_fine;) {
        int descriptor = open(output->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor < 0) {
            refuse(output, strerror(errno), error);
            break;
        }
        struct stat held = {0}, named;
        is_fine = claim(output, descriptor, &held, error);
        // Another program may have set it aside between the opening and the locking.
        if (is_fine && stat(output->path, &named) == 0 && named.st_ino == held.st_ino) {
            if (output->kind == OUTPUT_RECORDING && held.st_size > 0) {
                is_fine = set_aside(output, error);
            } else if (ftruncate(descriptor, 0) == 0) {
                mark_unsigned(descriptor, output->kind);
                return descriptor;
            } else {
                is_fine = refuse(output, strerror(errno), error);
            }
        }
        close(descriptor);
    }
    return -1;
}

int output_open(const Output *output, Error *error)
{
    struct stat facts;
    int descriptor;
    if (is_standard_output(output)) {
        descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    } else if (stat(output->path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        descriptor = open(output->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    } else {
        return open_regular(output, error);
    }
    if (descriptor < 0) {
        refuse(output, strerror(errno), error);
    }
    return descriptor;
}

FILE *output_open_file(const Output *output, Error *error)
{
    int descriptor = output_open(output, error);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

Spool *output_open_spool(const Output *output, Error *error)
{
    struct stat facts;
    if (output->is_live && !is_standard_output(output) && stat(output->path, &facts) == 0 &&
        S_ISFIFO(facts.st_mode)) {
        return spool_create_for_fifo(output->path, OUTPUT_BACKLOG_BYTES);
    }
    int descriptor = output_open(output, error);
    return descriptor < 0 ? NULL
                          : spool_create(descriptor, output->is_live ? OUTPUT_BACKLOG_BYTES : 0);
}

bool output_sign(int descriptor, OutputKind kind)
{
    assert(KINDS[kind].signature);
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return true;
    }
    errno = ENOSPC; // what a short write means
    if (facts.st_size > 0 && pwrite(descriptor, KINDS[kind].signature, KINDS[kind].signature_size,
                                    facts.st_size - (off_t)KINDS[kind].ending_size) !=
                                 (ssize_t)KINDS[kind].signature_size) {
        return false;
    }
    fremovexattr(descriptor, UNSIGNED_ATTRIBUTE);
    return true;
}
