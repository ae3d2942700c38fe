// Makes a stored file of parts, compressed and with true checksums, so that a fuzzer gets to what
// is behind those. It is in memory, but has a path.

#pragma once

#include "stored/stored_file.h"

typedef struct Sealed {
    int descriptor; // for the caller to close
    char path[32];
} Sealed;

Sealed sealed_open(void);
// Writes the parts that are blocks, or are raw.
void sealed_write(const Sealed *sealed, const uint8_t *parts, size_t size);

// Between a saved world and its fields as parts, whose counts of items follow from their sizes.
void sealed_split_world(const Bytes *saved, Bytes *parts);
void sealed_join_world(const uint8_t *parts, size_t size, Bytes *saved);

// Whether stepping it would make a great many actors, which is allowed but slow.
bool sealed_world_is_large(const Bytes *saved);
