// A hash map from 64-bit keys to 32-bit values, usually indices. A zeroed map is empty. It cannot
// be walked, so its order never leaks into a result.

#pragma once

#include <stdint.h>

#define INT_MAP_ABSENT UINT32_MAX

typedef struct IntMapEntry IntMapEntry;

typedef struct IntMap {
    IntMapEntry *entries;
    uint32_t count, capacity;
} IntMap;

// The key's value, or INT_MAP_ABSENT.
uint32_t int_map_get(const IntMap *map, uint64_t key);
void int_map_set(IntMap *map, uint64_t key, uint32_t value);
void int_map_remove(IntMap *map, uint64_t key);
// Empties the map and keeps its memory.
void int_map_clear(IntMap *map);
void int_map_free(IntMap *map);
