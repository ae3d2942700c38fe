// Loading the scene's actors, and its sections.

#pragma once

#include "world/core.h"

// Fills an empty world from its scene.
void level_load(World *world);

// The scene starts over at the beginning of the next tick.
void level_restart_soon(World *world);
