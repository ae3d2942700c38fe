// A hash map from text to indices. A zeroed map is empty. It borrows the text.

#pragma once

#include "base/array.h"
#include "base/int_map.h"

#define NAME_ABSENT INT_MAP_ABSENT

typedef struct NameEntry {
    const char *name;
    uint32_t value;
} NameEntry;

typedef struct NameMap {
    ARRAY(NameEntry) entries; // in the order they were added
    IntMap by_hash;
} NameMap;

// The name's value, or NAME_ABSENT.
uint32_t name_map_get(const NameMap *map, const char *name);
// Leaves a name that is already there as it is. Returns the value that the name now has.
uint32_t name_map_add(NameMap *map, const char *name, uint32_t value);
void name_map_set(NameMap *map, const char *name, uint32_t value);
void name_map_free(NameMap *map);
