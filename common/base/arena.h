// Memory that is given out piece by piece and taken back all at once. A zeroed arena is empty.

#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *newest;
    size_t used_bytes; // since the last reset
} Arena;

// An arena that starts in the caller's buffer, such as one on the stack, and uses the heap only
// beyond that. The buffer must be aligned for any type.
Arena arena_in_buffer(void *buffer, size_t size);

// Zeroed, aligned for any type, and valid until the arena is reset or freed.
__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);
__attribute__((returns_nonnull)) char *arena_copy_text(Arena *arena, const char *text);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_format(Arena *arena,
                                                                          const char *format, ...);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate((arena), (count), sizeof(Type)))

// Takes everything back, but keeps room for as much again, so that steady use allocates nothing.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
