// Writes to a descriptor. Where a reader could make the writer wait, the bytes can wait in its
// place, in memory and up to a limit.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Writes it all, however long that takes. Returns 0, or an errno.
int descriptor_write(int descriptor, const void *bytes, size_t size);

typedef struct Spool Spool;

// Takes the descriptor. With `most_bytes` 0, or to a regular file, spool_add() itself writes.
Spool *spool_create(int descriptor, size_t most_bytes);
// For a named pipe, which cannot be opened until it has a reader.
Spool *spool_create_for_fifo(const char *path, size_t most_bytes);
// Drops whatever still waits. Returns the first errno of writing and closing, or 0.
int spool_close(Spool *spool);

// Takes all of the bytes, or returns false and takes none if the limit has been reached.
bool spool_add(Spool *spool, const void *bytes, size_t size);
// Waits while the reader takes something every `patience_ms`. True if nothing is left to write.
bool spool_drain(Spool *spool, uint32_t patience_ms);
bool spool_is_empty(Spool *spool);
uint64_t spool_count_waiting_lines(Spool *spool);
// The first errno, or 0. After one, all bytes are dropped.
int spool_failure(const Spool *spool);
