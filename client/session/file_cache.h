// Files by their hash, kept in memory from scene to scene and from session to session. Those that
// nobody holds are forgotten, the longest unused first, once there are too many.
//
// Use a cache, and all the sessions that share it, from one thread at a time.

#pragma once

#include "base/array.h"
#include "model/art.h"

enum {
    FILE_CACHE_BYTES = 2 * LIMIT_ART_BYTES,
    FILE_CACHE_FILES = 4 * LIMIT_ART_FILES,
};

typedef struct FileCache FileCache;

// Somewhere that outlasts the cache, such as a disk. Nothing that it gives is trusted.
typedef struct FileStore {
    void *context;
    // Appends what it has under that hash, if anything.
    void (*load)(void *context, const FileHash *hash, Bytes *bytes);
    void (*save)(void *context, const FileHash *hash, const uint8_t *bytes, size_t size);
} FileStore;

// The store may be null.
FileCache *file_cache_create(const FileStore *store);
// After the sessions that use it. Null is fine.
void file_cache_destroy(FileCache *cache);

// Copies a file that has come from a server into the cache and its store, and holds it. Null, with
// nothing kept, if it does not have that hash.
const uint8_t *file_cache_accept(FileCache *cache, const FileHash *hash, const Bytes *bytes);
// Holds a file, from memory or else from the store. Null if neither has it.
const uint8_t *file_cache_hold(FileCache *cache, const FileHash *hash, size_t *size);
// Once for each time that it was held.
void file_cache_release(FileCache *cache, const FileHash *hash);
