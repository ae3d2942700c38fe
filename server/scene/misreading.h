// Release 0.1.0 passed over XML declarations, and took whatever was not UTF-8 for Windows-1252. Its
// checkpoints hold a hash of that text, and names from it.

#pragma once

#include "base/arena.h"
#include "scene/description.h"

// The encoding that the file declares, or null if that release read such a file right.
const char *misreading_encoding(Arena *arena, const SceneFile *file);

// What that release made of this text in that encoding. Text that it cannot hold comes back as it
// is.
SceneFile misreading_of(Arena *arena, SceneFile text, const char *encoding);
