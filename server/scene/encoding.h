// Turns a file's bytes into UTF-8, whichever way an editor saved them.

#pragma once

#include "scene/description.h"
#include "scene/problems.h"

// "UTF-16LE" or "UTF-16BE" if text that starts with these two bytes is that; otherwise null.
const char *encoding_of_wide_text(int first, int second);

// Any new bytes are the arena's. A guess is a warning among the problems; false if it is no text.
bool encoding_make_utf8(Arena *arena, SceneFile *file, Problems *problems, Error *error);
