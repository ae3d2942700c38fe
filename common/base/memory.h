// The heap, for code that has no better answer to running out of it than to stop and say so.
// Sizes that come from outside are checked against a limit before they get here.

#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CACHE_LINE_BYTES = 64
};

// Each of these returns memory for the caller to free(), and never null.
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t size);
// Not zeroed. It starts a cache line, and `size` is a whole number of them.
__attribute__((returns_nonnull)) void *memory_aligned(size_t count, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_text(const char *text);

// Asks for memory that will be wanted soon. It need not be there.
//
// A thread that serves a thousand connections finds none of them in its cache, and each is a chain
// of pointers. So it follows many chains side by side, one pointer at a time, and the waits
// overlap.
static inline void memory_prefetch(const void *memory)
{
    __builtin_prefetch(memory);
    // Without this, gcc finds that a function which only prefetches has no effect, and drops it.
    __asm__ volatile("");
}

// The same for memory that will be written. If another core has it, this takes it in one exchange.
static inline void memory_prefetch_to_write(const void *memory)
{
#ifdef __x86_64__
    // The compiler would use this only if told that every processor has it. The oldest ignore it.
    __asm__ volatile("prefetchw (%0)" : : "r"(memory));
#else
    __builtin_prefetch(memory, 1);
#endif
}

static inline void memory_prefetch_span(const void *memory, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES) {
        memory_prefetch(
            (const void *)((uintptr_t)memory + at)); // NOLINT(performance-no-int-to-ptr)
    }
}

// Every line from the one that `first` is in, up to `end`.
static inline void memory_prefetch_between(const void *first, const void *end)
{
    assert(first <= end);
    memory_prefetch_span(first, (const char *)end - (const char *)first +
                                    (uintptr_t)first % CACHE_LINE_BYTES);
}

#define MEMORY_NEW(Type) ((Type *)memory_zeroed(1, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
