// Reads a file that a person wrote.

#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

// Whatever its case.
bool path_has_extension(const char *path, const char *extension);

// False if a file of that size is too large to be read.
bool source_check_size(size_t size, size_t limit, Error *error);
// The bytes are the arena's, and a zero follows them. The error does not name the file.
bool source_read_bytes(Arena *arena, const char *path, size_t limit, const char **bytes,
                       size_t *size, Error *error);
// As UTF-8, in the arena, and not yet tidied (typography.h). Null on a failure, which names the
// place and calls the file `what`.
const char *source_read_text(Arena *arena, const char *path, const char *what, Error *error);

// Where a line starts, counting from 1; or the last line.
const char *source_line(const char *text, uint32_t number);
// The number of the last line that is not empty; at least 1.
uint32_t source_line_count(const char *text);
