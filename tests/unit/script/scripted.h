// Worlds in which one actor, "hero", runs a given script.

#pragma once

#include "unit/world/rig.h"

// `more` is further lines of the scene's list of actors, and then any other keys.
Rig scripted_open(const char *script, const char *more);

// Fails the test if any script has failed, or anything was refused.
void scripted_assert_clean(Rig *rig);

// Runs the statements in begin_play, and checks what they print.
void assert_prints(const char *statements, const char *expected);
