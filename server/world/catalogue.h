// The move orders that a scene has on offer, listed and checked without running its world.

#pragma once

#include "scene/scene.h"

typedef struct OrderEntry {
    const char *type, *name, *description;
    PropertyList parameters; // with their defaults; those that every order has come last
} OrderEntry;

typedef struct OrderCatalogue {
    const OrderEntry *items;
    uint32_t count;
} OrderCatalogue;

// Those written in C, and then those scripts that are sound. It lives in the arena and the scene.
OrderCatalogue orders_list(const Scene *scene, Arena *arena);

// Checks the scripts, and the settings that the scene gives them. A broken script that the scene
// does not use gets only a warning.
void orders_check(const Scene *scene, Problems *problems);
