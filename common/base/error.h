// A failure that carries its message. A function that can fail takes an Error last, and fills it
// when it returns false or null.

#pragma once

#include <stdbool.h>

typedef struct Error {
    char message[512];
} Error;

// Returns false, for `return error_set(...)`. The arguments may include the present message.
__attribute__((format(printf, 2, 3))) bool error_set(Error *error, const char *format, ...);
