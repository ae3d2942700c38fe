// Keeps servers' files between runs, in a folder where each is named by its hash. When it is full,
// those that have gone unused longest are deleted. Programs may share the folder. If it cannot be
// read or written, files are only fetched again.

#pragma once

#include <limits.h>

#include "session/file_cache.h"

typedef struct DiskCache {
    char folder[PATH_MAX - 128]; // empty for none
    uint64_t most_bytes;
} DiskCache;

// $XDG_CACHE_HOME/drover, which is ~/.cache/drover by default, for up to 256 MiB.
DiskCache disk_cache_of_user(void);
// It borrows the cache.
FileStore disk_cache_store(DiskCache *cache);
