// Open addressing with linear probing, at most half full.

#include "base/slot_map.h"

#include <stdlib.h>
#include <string.h>

static SlotMap empty_map(uint32_t capacity)
{
    SlotMap map = {memory_resize(NULL, capacity, sizeof(SlotMapEntry)), .capacity = capacity};
    memset(map.entries, 0xFF, capacity * sizeof(SlotMapEntry));
    return map;
}

SlotMap slot_map_create(void)
{
    return empty_map(8);
}

void slot_map_free(SlotMap *map)
{
    free(map->entries);
    *map = (SlotMap){0};
}

void slot_map_reserve(SlotMap *map, uint32_t count)
{
    uint32_t capacity = map->capacity;
    while (count > capacity / 2) {
        capacity *= 2;
    }
    if (capacity == map->capacity) {
        return;
    }
    SlotMap larger = empty_map(capacity);
    larger.count = map->count;
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value != SLOT_MAP_ABSENT) {
            larger.entries[slot_map_probe(&larger, map->entries[i].slot)] = map->entries[i];
        }
    }
    free(map->entries);
    *map = larger;
}

void slot_map_set(SlotMap *map, Slot slot, uint32_t value)
{
    slot_map_reserve(map, map->count + 1);
    SlotMapEntry *entry = &map->entries[slot_map_probe(map, slot)];
    map->count += entry->value == SLOT_MAP_ABSENT;
    *entry = (SlotMapEntry){slot, value};
}

// Later entries whose probe passed over the hole move back into it, so no marker is needed.
void slot_map_remove(SlotMap *map, Slot slot)
{
    SlotMapEntry *entries = map->entries;
    uint32_t mask = map->capacity - 1;
    uint32_t hole = slot_map_probe(map, slot);
    for (uint32_t at = (hole + 1) & mask; entries[at].value != SLOT_MAP_ABSENT;
         at = (at + 1) & mask) {
        if (((at - slot_map_home(map, entries[at].slot)) & mask) >= ((at - hole) & mask)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole] = (SlotMapEntry){NO_SLOT, SLOT_MAP_ABSENT};
    map->count--;
}
