// Paths as scenes write them, which may be on another system than the one that reads them.

#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "source/source_file.h"

// What a path that is written in the file `beside` refers to.
const char *path_beside(Arena *arena, const char *beside, const char *path);
// What follows its last slash.
const char *path_name(const char *path);

// Whether two differ at most in letter case and in how their accents are composed.
bool paths_are_alike(const char *a, const char *b);
// The path itself, unless nothing is there and exactly one that is alike exists.
const char *path_on_disk(Arena *arena, const char *path);
