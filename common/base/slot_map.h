// A hash map from slots to 32-bit values, for the tables that every connection and every replica
// has.
//
// A thousand of those do not stay in the cache, so what matters is the wait for memory. An entry
// holds its own key, which makes a look-up one wait, and a caller who knows its keys in advance can
// have all of their waits overlap. Otherwise it is an IntMap of half the size.

#pragma once

#include "base/ids.h"
#include "base/memory.h"

#define SLOT_MAP_ABSENT UINT32_MAX

typedef struct SlotMapEntry {
    Slot slot;
    uint32_t value; // SLOT_MAP_ABSENT marks an empty entry
} SlotMapEntry;

typedef struct SlotMap {
    SlotMapEntry *entries;
    uint32_t count, capacity;
} SlotMap;

SlotMap slot_map_create(void);
void slot_map_free(SlotMap *map);

void slot_map_set(SlotMap *map, Slot slot, uint32_t value);
// The slot must be there.
void slot_map_remove(SlotMap *map, Slot slot);
// Makes room for so many in all, at once rather than by doubling.
void slot_map_reserve(SlotMap *map, uint32_t count);

static inline uint32_t slot_map_home(const SlotMap *map, Slot slot)
{
    const uint32_t golden_ratio = 0x9E3779B9U;
    return (uint32_t)((uint64_t)(slot * golden_ratio) * map->capacity >> 32);
}

// Where the slot is, or would go.
static inline uint32_t slot_map_probe(const SlotMap *map, Slot slot)
{
    uint32_t at = slot_map_home(map, slot);
    while (map->entries[at].slot != slot && map->entries[at].value != SLOT_MAP_ABSENT) {
        at = (at + 1) & (map->capacity - 1);
    }
    return at;
}

// The slot's value, or SLOT_MAP_ABSENT.
static inline uint32_t slot_map_get(const SlotMap *map, Slot slot)
{
    return map->entries[slot_map_probe(map, slot)].value;
}

static inline void slot_map_prefetch(const SlotMap *map, Slot slot)
{
    memory_prefetch(&map->entries[slot_map_home(map, slot)]);
}
