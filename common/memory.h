// The heap, for code that has no better answer to running out of it than to stop and say so.
// Sizes that come from outside are checked against a limit before they get here.

#pragma once

#include <stddef.h>

// Each of these returns memory for the caller to free(), and never null.
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_text(const char *text);

#define MEMORY_NEW(Type) ((Type *)memory_zeroed(1, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
