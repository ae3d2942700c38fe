// Names whose hashes collide take the next hash that is free.

#include "scene/name_map.h"

#include <string.h>

#include "base/hash.h"

// The name's entry, or null and the hash to file it under.
static NameEntry *find(const NameMap *map, const char *name, uint64_t *hash)
{
    for (*hash = hash_text(name);; ++*hash) {
        uint32_t index = int_map_get(&map->by_hash, *hash);
        if (index == INT_MAP_ABSENT) {
            return NULL;
        }
        if (strcmp(map->entries.items[index].name, name) == 0) {
            return &map->entries.items[index];
        }
    }
}

static NameEntry *find_or_add(NameMap *map, const char *name, uint32_t value)
{
    uint64_t hash;
    NameEntry *entry = find(map, name, &hash);
    if (entry) {
        return entry;
    }
    int_map_set(&map->by_hash, hash, map->entries.count);
    ARRAY_PUSH(&map->entries, (NameEntry){name, value});
    return &map->entries.items[map->entries.count - 1];
}

uint32_t name_map_get(const NameMap *map, const char *name)
{
    uint64_t hash;
    const NameEntry *entry = find(map, name, &hash);
    return entry ? entry->value : NAME_ABSENT;
}

uint32_t name_map_add(NameMap *map, const char *name, uint32_t value)
{
    return find_or_add(map, name, value)->value;
}

void name_map_set(NameMap *map, const char *name, uint32_t value)
{
    find_or_add(map, name, value)->value = value;
}

void name_map_free(NameMap *map)
{
    ARRAY_FREE(&map->entries);
    int_map_free(&map->by_hash);
}
