#include "client_net/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_BYTES = 256 << 20,
    LEAST_FILE_BYTES = 32 << 10, // that any file counts as, which bounds their number too
    HASH_DIGITS = 2 * FILE_HASH_BYTES,
};

typedef struct Kept {
    char name[HASH_DIGITS + 1];
    uint64_t bytes;
    double used_s;
} Kept;

DiskCache disk_cache_of_user(void)
{
    DiskCache cache = {.most_bytes = MOST_BYTES};
    // The XDG Base Directory Specification has relative paths ignored.
    const char *base = getenv("XDG_CACHE_HOME"), *rest = "drover";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        rest = ".cache/drover";
    }
    if (!base || base[0] != '/' ||
        (size_t)snprintf(cache.folder, sizeof cache.folder, "%s/%s", base, rest) >=
            sizeof cache.folder) {
        cache.folder[0] = '\0';
    }
    return cache;
}

static const char *path_of(const DiskCache *cache, const FileHash *hash, char path[PATH_MAX])
{
    char name[HASH_DIGITS + 1];
    sodium_bin2hex(name, sizeof name, hash->bytes, sizeof hash->bytes);
    snprintf(path, PATH_MAX, "%s/%s", cache->folder, name);
    return path;
}

static void load(void *context, const FileHash *hash, Bytes *bytes)
{
    char path[PATH_MAX];
    int descriptor = open(path_of(context, hash, path), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    uint8_t part[16 << 10];
    for (ssize_t got;
         bytes->count <= LIMIT_ART_FILE_BYTES && (got = read(descriptor, part, sizeof part)) > 0;) {
        bytes_append(bytes, part, (size_t)got);
    }
    futimens(descriptor, NULL);
    close(descriptor);
}

static int compare_newest_first(const void *a, const void *b)
{
    double first = ((const Kept *)a)->used_s, second = ((const Kept *)b)->used_s;
    return (first < second) - (first > second);
}

static uint64_t weigh(uint64_t bytes)
{
    return bytes > LEAST_FILE_BYTES ? bytes : LEAST_FILE_BYTES;
}

// Only what is named like a hash is counted, or deleted.
static void make_room(const DiskCache *cache, uint64_t wanted_bytes)
{
    DIR *folder = opendir(cache->folder);
    if (!folder) {
        return;
    }
    ARRAY(Kept) files = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat file;
        if (strspn(entry->d_name, "0123456789abcdef") == HASH_DIGITS &&
            !entry->d_name[HASH_DIGITS] && fstatat(dirfd(folder), entry->d_name, &file, 0) == 0) {
            Kept kept = {.bytes = weigh(file.st_size),
                         .used_s =
                             (double)file.st_mtim.tv_sec + (double)file.st_mtim.tv_nsec / 1e9};
            memcpy(kept.name, entry->d_name, HASH_DIGITS);
            ARRAY_PUSH(&files, kept);
        }
    }
    if (files.count > 1) {
        qsort(files.items, files.count, sizeof(Kept), compare_newest_first);
    }
    for (uint32_t i = 0; i < files.count; i++) {
        wanted_bytes += files.items[i].bytes;
        if (wanted_bytes > cache->most_bytes) {
            unlinkat(dirfd(folder), files.items[i].name, 0);
        }
    }
    ARRAY_FREE(&files);
    closedir(folder);
}

// One that is read half written does not match its hash, so it needs no other guard.
static void save(void *context, const FileHash *hash, const uint8_t *bytes, size_t size)
{
    char path[PATH_MAX];
    path_of(context, hash, path);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    make_room(context, weigh(size));
    FILE *file = fopen(path, "wbe");
    if (file) {
        (void)fwrite(bytes, 1, size, file);
        (void)fclose(file);
    }
}

FileStore disk_cache_store(DiskCache *cache)
{
    return cache->folder[0] ? (FileStore){cache, load, save} : (FileStore){0};
}
