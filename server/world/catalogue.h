// The move orders that a scene has on offer, listed and checked without running its world.

#pragma once

#include "scene/order_entry.h"
#include "scene/scene.h"

// Those written in C, and then those scripts that are sound. It lives in the arena and the scene.
OrderCatalogue orders_list(const Scene *scene, Arena *arena);

// Checks the scripts, and the settings that the scene gives them. A broken script that the scene
// does not use gets only a warning.
void orders_check(const Scene *scene, Problems *problems);
