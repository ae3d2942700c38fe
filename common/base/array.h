// Growable arrays. A zeroed one is empty; ARRAY_FREE releases it. Growing moves the items.
// The macros evaluate `array` more than once.

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count, capacity;                                                                  \
    }

typedef ARRAY(uint8_t) Bytes;

#define ARRAY_RESERVE(array, wanted)                                                               \
    ((void)((array)->items = array_reserve((array)->items, &(array)->capacity, (wanted),           \
                                           sizeof *(array)->items)))

// The value must not refer to the array itself, which may move first.
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (size_t)(array)->count + 1),                                             \
     (void)((array)->items[(array)->count] = (__VA_ARGS__)), (void)(array)->count++)

// Sets the count. New items are zeroed.
#define ARRAY_RESIZE(array, wanted)                                                                \
    ((void)((array)->items = array_resize((array)->items, &(array)->count, &(array)->capacity,     \
                                          (wanted), sizeof *(array)->items)))

// Drops the first `taken` items.
#define ARRAY_SHIFT(array, taken)                                                                  \
    ((taken) > 0 ? (void)memmove((array)->items, (array)->items + (taken),                         \
                                 ((array)->count -= (taken)) * sizeof *(array)->items)             \
                 : (void)0)

// Removes an item, and keeps the rest in order.
#define ARRAY_REMOVE(array, index)                                                                 \
    ((void)memmove((array)->items + (index), (array)->items + (index) + 1,                         \
                   (--(array)->count - (index)) * sizeof *(array)->items))

// Removes an item by moving the last one into its place.
#define ARRAY_SWAP_REMOVE(array, index)                                                            \
    ((void)((array)->items[index] = (array)->items[(array)->count - 1]), (void)(array)->count--)

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (void)((array)->items = NULL),                                          \
     (void)((array)->count = (array)->capacity = 0))

__attribute__((returns_nonnull)) void *array_grow(void *items, uint32_t *capacity, size_t wanted,
                                                  size_t item_size);
__attribute__((returns_nonnull)) void *
array_resize(void *items, uint32_t *count, uint32_t *capacity, size_t wanted, size_t item_size);

static inline void *array_reserve(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    return items && wanted <= *capacity ? items : array_grow(items, capacity, wanted, item_size);
}

void bytes_append(Bytes *bytes, const void *data, size_t size);
