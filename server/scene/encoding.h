// Turns bytes into UTF-8 for every reader of text. Nothing is guessed: text is UTF-8, unless its
// byte-order mark or its XML declaration says otherwise.

#pragma once

#include "scene/description.h"
#include "scene/problems.h"
#include "source/decoding.h"

// Null unless the file opens with an XML declaration that names an encoding.
const char *encoding_declared(Arena *arena, const SceneFile *file);

// Any new bytes are the arena's. Reports the first place that is not valid, and returns false. A
// stored file was decoded when it was first read, so its XML declaration no longer applies.
bool encoding_make_utf8(Arena *arena, SceneFile *file, bool is_stored, Problems *problems);
