#include "world/state/heap.h"

#include <assert.h>
#include <string.h>

// A block of class c has 2^c words.
static uint32_t size_class(size_t size)
{
    uint32_t found = 0;
    while (sizeof(uint64_t) << found < size) {
        found++;
    }
    assert(found < HEAP_SIZE_CLASSES);
    return found;
}

static Block take(Heap *heap, size_t size)
{
    uint32_t *free_list = &heap->free_lists[size_class(size)];
    Block block = {heap->words.count, (uint32_t)size};
    if (*free_list == 0) {
        ARRAY_RESIZE(&heap->words, (size_t)heap->words.count + (1U << size_class(size)));
        return block;
    }
    block.offset = *free_list - 1;
    memcpy(free_list, heap_at(heap, block), sizeof *free_list);
    memset(heap_at(heap, block), 0, sizeof *free_list);
    return block;
}

static void give_back(Heap *heap, Block block)
{
    uint32_t *free_list = &heap->free_lists[size_class(block.size)];
    assert(block.offset < heap->words.count);
    memset(heap_at(heap, block), 0, block.size);
    memcpy(heap_at(heap, block), free_list, sizeof *free_list);
    *free_list = block.offset + 1;
}

void heap_resize(Heap *heap, Block *block, size_t size)
{
    Block old = *block;
    if (old.size > 0 && size > 0 && size_class(old.size) == size_class(size)) {
        if (size < old.size) {
            memset((char *)heap_at(heap, old) + size, 0, old.size - size);
        }
        block->size = (uint32_t)size;
        return;
    }
    *block = size > 0 ? take(heap, size) : (Block){0};
    if (old.size > 0) {
        memcpy(heap_at(heap, *block), heap_at(heap, old), size < old.size ? size : old.size);
        give_back(heap, old);
    }
}

void heap_store(Heap *heap, Block *block, const void *data, size_t size)
{
    heap_resize(heap, block, size);
    if (size > 0) {
        memcpy(heap_at(heap, *block), data, size);
    }
}

static bool mark(const Heap *heap, uint64_t offset, uint64_t word_count, bool *is_taken)
{
    if (offset + word_count > heap->words.count || memchr(is_taken + offset, true, word_count)) {
        return false;
    }
    memset(is_taken + offset, true, word_count);
    return true;
}

bool heap_mark_block(const Heap *heap, Block block, bool *is_taken)
{
    return block.size == 0 ? block.offset == 0
                           : mark(heap, block.offset, 1U << size_class(block.size), is_taken);
}

bool heap_mark_free_blocks(const Heap *heap, bool *is_taken)
{
    for (uint32_t sort = 0; sort < HEAP_SIZE_CLASSES; sort++) {
        for (uint32_t next = heap->free_lists[sort]; next != 0;) {
            if (!mark(heap, next - 1, 1U << sort, is_taken)) {
                return false;
            }
            memcpy(&next, &heap->words.items[next - 1], sizeof next);
        }
    }
    return true;
}
