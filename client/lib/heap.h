// One client's memory: blocks from malloc(), kept in a list. So all of it can be freed without
// trusting the structures in it, and a server cannot make it grow without end. A zeroed heap is
// empty.

#pragma once

#include <stddef.h>

enum {
    HEAP_LIMIT_BYTES = 1 << 30
};

typedef struct HeapBlock HeapBlock;

typedef struct Heap {
    HeapBlock *first;
    size_t bytes;
} Heap;

// As realloc(): null, with the memory as it was, if the system or the limit refuses.
void *heap_resize(Heap *heap, void *memory, size_t count, size_t size);
// In the library this is what free() means: see libc/stdlib.h.
void heap_free(void *memory); // NOLINT(readability-redundant-declaration)
// Frees every block.
void heap_clear(Heap *heap);
