#include "session/file_cache.h"

#include <assert.h>

#include "base/memory.h"

typedef struct CachedFile {
    FileHash hash;
    Bytes bytes;
    uint32_t holds;
    uint64_t released; // when, by FileCache.releases
} CachedFile;

struct FileCache {
    FileStore store;
    ARRAY(CachedFile) files;
    size_t bytes;
    uint64_t releases;
};

FileCache *file_cache_create(const FileStore *store)
{
    FileCache *cache = MEMORY_NEW(FileCache);
    cache->store = store ? *store : (FileStore){0};
    return cache;
}

void file_cache_destroy(FileCache *cache)
{
    if (!cache) {
        return;
    }
    for (uint32_t i = 0; i < cache->files.count; i++) {
        ARRAY_FREE(&cache->files.items[i].bytes);
    }
    ARRAY_FREE(&cache->files);
    free(cache);
}

static CachedFile *find(FileCache *cache, const FileHash *hash)
{
    for (uint32_t i = 0; i < cache->files.count; i++) {
        if (file_hash_equals(&cache->files.items[i].hash, hash)) {
            return &cache->files.items[i];
        }
    }
    return NULL;
}

// False if every file is held.
static bool evict_oldest(FileCache *cache)
{
    CachedFile *oldest = NULL;
    for (uint32_t i = 0; i < cache->files.count; i++) {
        CachedFile *file = &cache->files.items[i];
        if (file->holds == 0 && (!oldest || file->released < oldest->released)) {
            oldest = file;
        }
    }
    if (oldest) {
        uint32_t index = (uint32_t)(oldest - cache->files.items);
        cache->bytes -= oldest->bytes.count;
        ARRAY_FREE(&oldest->bytes);
        ARRAY_REMOVE(&cache->files, index);
    }
    return oldest != NULL;
}

static bool has_room(const FileCache *cache, size_t size)
{
    return cache->bytes + size <= FILE_CACHE_BYTES && cache->files.count < FILE_CACHE_FILES;
}

static const uint8_t *insert(FileCache *cache, const FileHash *hash, const void *bytes, size_t size)
{
    CachedFile *file = find(cache, hash);
    if (!file) {
        while (!has_room(cache, size) && evict_oldest(cache)) {
        }
        ARRAY_PUSH(&cache->files, (CachedFile){.hash = *hash});
        file = &cache->files.items[cache->files.count - 1];
        bytes_append(&file->bytes, bytes, size);
        cache->bytes += size;
    }
    file->holds++;
    return file->bytes.items;
}

static bool has_hash(const Bytes *bytes, const FileHash *hash)
{
    FileHash actual = file_hash(bytes->items, bytes->count);
    return file_hash_equals(&actual, hash);
}

const uint8_t *file_cache_accept(FileCache *cache, const FileHash *hash, const Bytes *bytes)
{
    if (!has_hash(bytes, hash)) {
        return NULL;
    }
    if (cache->store.save) {
        cache->store.save(cache->store.context, hash, bytes->items, bytes->count);
    }
    return insert(cache, hash, bytes->items, bytes->count);
}

const uint8_t *file_cache_hold(FileCache *cache, const FileHash *hash, size_t *size)
{
    CachedFile *file = find(cache, hash);
    if (file && file->bytes.count > 0) {
        file->holds++;
        *size = file->bytes.count;
        return file->bytes.items;
    }
    Bytes stored = {0};
    if (cache->store.load) {
        cache->store.load(cache->store.context, hash, &stored);
    }
    bool is_sound = stored.count > 0 && has_hash(&stored, hash);
    const uint8_t *bytes = is_sound ? insert(cache, hash, stored.items, stored.count) : NULL;
    *size = stored.count;
    ARRAY_FREE(&stored);
    return bytes;
}

void file_cache_release(FileCache *cache, const FileHash *hash)
{
    CachedFile *file = find(cache, hash);
    assert(file && file->holds > 0);
    file->holds--;
    file->released = ++cache->releases;
}
