// Loading the scene's actors, and its sections.

#pragma once

#include "world/state/core.h"

// Fills a world that is empty, but perhaps for its referee, from its scene.
void level_load(World *world);

// The scene starts over at the beginning of the next tick.
void level_restart_soon(World *world);
bool level_restart_is_due(const World *world);

bool level_has_section(World *world, const char *section);
