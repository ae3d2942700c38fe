#include "base/arena.h"

#include <assert.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    SMALLEST_BLOCK_BYTES = 1024
};

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, size;
    bool is_borrowed;
    alignas(max_align_t) char bytes[];
};

static void add_block(Arena *arena, size_t size)
{
    ArenaBlock *block = memory_resize(NULL, 1, sizeof(ArenaBlock) + size);
    *block = (ArenaBlock){.older = arena->newest, .size = size};
    arena->newest = block;
}

Arena arena_in_buffer(void *buffer, size_t size)
{
    assert(size > sizeof(ArenaBlock));
    ArenaBlock *block = buffer;
    *block = (ArenaBlock){.size = size - sizeof(ArenaBlock), .is_borrowed = true};
    return (Arena){.newest = block};
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    assert(size == 0 || count <= SIZE_MAX / 4 / size);
    size_t bytes = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || arena->newest->size - arena->newest->used < bytes) {
        add_block(arena, bytes + arena->used_bytes / 2 + SMALLEST_BLOCK_BYTES);
    }
    char *memory = arena->newest->bytes + arena->newest->used;
    arena->newest->used += bytes;
    arena->used_bytes += bytes;
    return memset(memory, 0, bytes);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_allocate(arena, 1, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

char *arena_copy_text(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_allocate(arena, 1, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_reset(Arena *arena)
{
    if (arena->newest && arena->newest->older) {
        size_t needed = arena->used_bytes;
        arena_free(arena);
        add_block(arena, needed + needed / 2);
    } else if (arena->newest) {
        arena->newest->used = 0;
    }
    arena->used_bytes = 0;
}

void arena_free(Arena *arena)
{
    while (arena->newest) {
        ArenaBlock *older = arena->newest->older;
        if (!arena->newest->is_borrowed) {
            free(arena->newest);
        }
        arena->newest = older;
    }
    arena->used_bytes = 0;
}
