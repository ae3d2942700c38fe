// A priority queue of small numbers by length, shortest first.
//
// An entry is one word: the top of the length's bits, which sort as the lengths do, and the number.
// Cutting the rest off leaves a length that is a little short, and so still a lower bound. The
// entry that has just come is often the next to go, so the best newcomer waits outside the heap.

#pragma once

#include <assert.h>
#include <string.h>

#include "base/array.h"

enum {
    QUEUE_NUMBER_BITS = 26
};

// A length times this comes before every one that would have tied with it.
#define QUEUE_ONE_SOONER (1 - 0x1p-25)
#define QUEUE_NONE UINT64_MAX
#define QUEUE_NUMBER_MASK (((uint64_t)1 << QUEUE_NUMBER_BITS) - 1)

// Clear it before use.
typedef struct Queue {
    ARRAY(uint64_t) heap; // with QUEUE_NONE after its last
    uint64_t first;       // the best since the last pop, or QUEUE_NONE
} Queue;

static inline void queue_clear(Queue *queue)
{
    ARRAY_RESERVE(&queue->heap, 1);
    queue->heap.count = 0;
    queue->heap.items[0] = queue->first = QUEUE_NONE;
}

// For a length that is not negative.
static inline uint64_t queue_entry(double length, uint32_t number)
{
    uint64_t bits;
    memcpy(&bits, &length, sizeof bits);
    return (bits & ~QUEUE_NUMBER_MASK) | number;
}

// QUEUE_NONE if it is empty.
static inline uint64_t queue_peek(const Queue *queue)
{
    return queue->first < queue->heap.items[0] ? queue->first : queue->heap.items[0];
}

static inline void queue_rise(uint64_t *heap, uint32_t at, uint64_t entry)
{
    for (; at > 0 && entry < heap[(at - 1) / 2]; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static inline void queue_push(Queue *queue, double length, uint32_t number)
{
    assert(number <= QUEUE_NUMBER_MASK);
    uint64_t entry = queue_entry(length, number), first = queue->first;
    queue->first = entry < first ? entry : first;
    if (first != QUEUE_NONE) {
        ARRAY_RESERVE(&queue->heap, queue->heap.count + 2);
        queue_rise(queue->heap.items, queue->heap.count++, entry < first ? first : entry);
        queue->heap.items[queue->heap.count] = QUEUE_NONE;
    }
}

// The queue must not be empty.
static inline uint32_t queue_pop(Queue *queue)
{
    uint64_t *heap = queue->heap.items, top = heap[0], filler = queue->first;
    queue->first = QUEUE_NONE;
    if (filler < top) {
        return (uint32_t)(filler & QUEUE_NUMBER_MASK);
    }
    if (filler == QUEUE_NONE) {
        filler = heap[--queue->heap.count];
        heap[queue->heap.count] = QUEUE_NONE;
    }
    // The hole sinks to the bottom, which takes no guessing, and the filler rises from there.
    uint32_t at = 0, count = queue->heap.count;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        heap[at] = heap[child];
        at = child;
    }
    if (count > 0) {
        queue_rise(heap, at, filler);
    }
    return (uint32_t)(top & QUEUE_NUMBER_MASK);
}
