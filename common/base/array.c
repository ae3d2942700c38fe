#include "base/array.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

void *array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    assert(wanted <= UINT32_MAX);
    size_t grown = (size_t)*capacity + *capacity / 2 + 8;
    *capacity = (uint32_t)(grown > wanted && grown <= UINT32_MAX ? grown : wanted);
    return memory_resize(items, *capacity, item_size);
}

void *array_resize(void *items, uint32_t *count, uint32_t *capacity, size_t wanted,
                   size_t item_size)
{
    char *bytes = array_reserve(items, capacity, wanted, item_size);
    if (wanted > *count) {
        memset(bytes + *count * item_size, 0, (wanted - *count) * item_size);
    }
    *count = (uint32_t)wanted;
    return bytes;
}

void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    if (size > 0) {
        ARRAY_RESERVE(bytes, bytes->count + size);
        memcpy(bytes->items + bytes->count, data, size);
        bytes->count += (uint32_t)size;
    }
}
