// Inputs and scenes' files, to and from their form in a recording. Each result lives in the arena
// and borrows from the argument.

#pragma once

#include "stored/stored_file.h"
#include "world/world.h"

Drover__V1__RecordedInput *recorded_write_input(const Input *input, Arena *arena);
// False if it is not an input that a server could have made.
bool recorded_read_input(const Drover__V1__RecordedInput *recorded, Arena *arena, Input *input);

// There are `scene->file_count`.
Drover__V1__SourceFile **recorded_write_files(const Scene *scene, Arena *arena);
const SceneFile *recorded_read_files(Drover__V1__SourceFile *const *recorded, size_t count,
                                     Arena *arena);
