// Gives a world a runtime with its scene's scripts, and changes those while it runs.

#pragma once

#include "world/script/runtime.h"

// The caller's, with nothing kept in it yet.
Runtime *scripts_load(World *world);

// As a step begins: does what world_replace_scripts() asked for, if it was called.
void scripts_reload_if_due(World *world);
