// Room for state whose length varies: an actor's properties, an outline, a route's points.
//
// It is one array, and a block is an offset into it, so it is hashed and saved like any other.
// Unused bytes are always zero.

#pragma once

#include <stdbool.h>

#include "base/array.h"

// A zeroed block is empty.
typedef struct Block {
    uint32_t offset; // in words
    uint32_t size;   // in bytes
} Block;

enum {
    HEAP_SIZE_CLASSES = 30
};

typedef struct Heap {
    ARRAY(uint64_t) words;
    // For each power of two, 1 + the offset of a free block that holds the same for the next; or 0.
    uint32_t free_lists[HEAP_SIZE_CLASSES];
} Heap;

// Keeps what fits, and zeroes what is new. Size 0 frees the block.
void heap_resize(Heap *heap, Block *block, size_t size);
// The data must not be in the heap.
void heap_store(Heap *heap, Block *block, const void *data, size_t size);

// For checking a restored heap, with a flag for each word. These set the flags of the room that
// blocks take. False if one lies outside the heap, or where a flag was set already.
bool heap_mark_block(const Heap *heap, Block block, bool *is_taken);
bool heap_mark_free_blocks(const Heap *heap, bool *is_taken);

static inline void heap_free(Heap *heap, Block *block)
{
    heap_resize(heap, block, 0);
}

// Valid until any block grows.
static inline void *heap_at(const Heap *heap, Block block)
{
    return (char *)heap->words.items + block.offset * sizeof(uint64_t);
}

#define BLOCK_COUNT(block, Type) ((uint32_t)((block).size / sizeof(Type)))
