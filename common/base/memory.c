#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("drover: out of memory\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size ? size : 1));
}

void *memory_aligned(size_t count, size_t size)
{
    return checked(aligned_alloc(CACHE_LINE_BYTES, (count ? count : 1) * size));
}

char *memory_copy_text(const char *text)
{
    return checked(strdup(text));
}
