// Finds mistakes in what a script shows and in the buttons that it listens for, as far as its
// source spells them out. What it works out as it runs is checked then.

#pragma once

#include "world/script/runtime.h"

// The module is the file's.
void script_check_screen(const Scene *scene, const SceneFile *file, const Module *module,
                         lua_State *lua, Problems *problems);
