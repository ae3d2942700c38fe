// Open addressing with linear probing, at most half full.

#include "base/int_map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

struct IntMapEntry {
    uint64_t key;
    uint32_t value; // INT_MAP_ABSENT marks an empty entry
};

static uint32_t home(const IntMap *map, uint64_t key)
{
    return (uint32_t)hash_mix(key) & (map->capacity - 1);
}

// Where the key is, or would go.
static uint32_t probe(const IntMap *map, uint64_t key)
{
    uint32_t at = home(map, key);
    while (map->entries[at].value != INT_MAP_ABSENT && map->entries[at].key != key) {
        at = (at + 1) & (map->capacity - 1);
    }
    return at;
}

static void grow(IntMap *map)
{
    IntMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = memory_resize(NULL, map->capacity, sizeof *map->entries);
    memset(map->entries, 0xFF, map->capacity * sizeof *map->entries);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value != INT_MAP_ABSENT) {
            map->entries[probe(map, old.entries[i].key)] = old.entries[i];
        }
    }
    free(old.entries);
}

uint32_t int_map_get(const IntMap *map, uint64_t key)
{
    return map->count ? map->entries[probe(map, key)].value : INT_MAP_ABSENT;
}

void int_map_set(IntMap *map, uint64_t key, uint32_t value)
{
    assert(value != INT_MAP_ABSENT);
    if (map->count >= map->capacity / 2) {
        grow(map);
    }
    IntMapEntry *entry = &map->entries[probe(map, key)];
    map->count += entry->value == INT_MAP_ABSENT;
    *entry = (IntMapEntry){key, value};
}

void int_map_remove(IntMap *map, uint64_t key)
{
    if (int_map_get(map, key) == INT_MAP_ABSENT) {
        return;
    }
    // Later entries whose probe passed over the hole move back into it, so no marker is needed.
    uint32_t mask = map->capacity - 1;
    uint32_t hole = probe(map, key);
    for (uint32_t at = (hole + 1) & mask; map->entries[at].value != INT_MAP_ABSENT;
         at = (at + 1) & mask) {
        if (((at - home(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].value = INT_MAP_ABSENT;
    map->count--;
}

void int_map_clear(IntMap *map)
{
    if (map->count > 0) {
        memset(map->entries, 0xFF, map->capacity * sizeof *map->entries);
        map->count = 0;
    }
}

void int_map_free(IntMap *map)
{
    free(map->entries);
    *map = (IntMap){0};
}
