// What a move order says of itself, for those who choose one.

#pragma once

#include "scene/description.h"

typedef struct OrderEntry {
    const char *type, *name, *description;
    PropertyList parameters; // with their defaults; those that every order has come last
} OrderEntry;

typedef struct OrderCatalogue {
    const OrderEntry *items;
    uint32_t count;
} OrderCatalogue;
