// Files that the build puts inside a program; see cmake/Embed.cmake.

#pragma once

#include <stddef.h>

// A list of these is sorted by path, and ends with one whose path is null.
typedef struct EmbeddedFile {
    const char *path;  // relative to the embedded folder
    const char *stem;  // the path without its extension
    const char *bytes; // followed by a zero that the size leaves out
    size_t size;
} EmbeddedFile;
