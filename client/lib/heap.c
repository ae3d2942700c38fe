#include "heap.h"

#include <stdalign.h>
#include <stdlib.h>

#undef free

struct HeapBlock {
    Heap *heap;
    HeapBlock *next, **link; // what points to this one
    size_t size;             // with this header
    alignas(max_align_t) char bytes[];
};

static HeapBlock *block_of(void *memory)
{
    return (HeapBlock *)((char *)memory - offsetof(HeapBlock, bytes));
}

static void insert(Heap *heap, HeapBlock *block, size_t size)
{
    *block = (HeapBlock){heap, heap->first, &heap->first, size};
    if (block->next) {
        block->next->link = &block->next;
    }
    heap->first = block;
    heap->bytes += size;
}

static void take_out(const HeapBlock *block)
{
    *block->link = block->next;
    if (block->next) {
        block->next->link = block->link;
    }
    block->heap->bytes -= block->size;
}

void *heap_resize(Heap *heap, void *memory, size_t count, size_t size)
{
    if (size > 0 && count > HEAP_LIMIT_BYTES / size) {
        return NULL;
    }
    HeapBlock *old = memory ? block_of(memory) : NULL;
    size_t wanted = sizeof(HeapBlock) + count * size;
    if (old) {
        take_out(old);
    }
    HeapBlock *block = heap->bytes + wanted <= HEAP_LIMIT_BYTES ? realloc(old, wanted) : NULL;
    if (block) {
        insert(heap, block, wanted);
        return block->bytes;
    }
    if (old) {
        insert(heap, old, old->size);
    }
    return NULL;
}

void heap_free(void *memory)
{
    if (memory) {
        take_out(block_of(memory));
        free(block_of(memory));
    }
}

void heap_clear(Heap *heap)
{
    for (HeapBlock *block = heap->first, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *heap = (Heap){0};
}
