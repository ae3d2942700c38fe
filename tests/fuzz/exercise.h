// Puts a world that a fuzzer has shaped to work, to find what a parser let through.

#pragma once

#include "world/world.h"

// The best vector width. Choosing it tries the kernels, which is too slow to do for every input.
Simd exercise_simd(void);

// Checks that all in it is fit to use. Returns whether it is small enough to step quickly.
bool exercise_view(const View *view);
bool exercise_is_small(const Scene *scene);

// If it is small: plays a few ticks, and checks that a save restores, saves the same again, and
// goes on as the original does. Frees the scene, which may be null.
void exercise_scene(Scene *scene);
