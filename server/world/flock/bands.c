#include "world/flock/bands.h"

#include "world/actor/actor.h"
#include "world/actor/lookup.h"
#include "world/flock/bodies.h"
#include "world/state/symbols.h"

static void fill_band(World *world, const Symbol *tags, SlotList *found, Band *band)
{
    found->count = band->members.count = 0;
    for (uint32_t i = 0; i < LIMIT_HEEDED_TAGS && tags[i] != NO_SYMBOL; i++) {
        lookup_tagged(world, symbol_text(world, tags[i]), found);
    }
    body_search_tidy(found, 0);
    for (uint32_t i = 0; i < found->count; i++) {
        Slot slot = found->items[i];
        BandMember member = {world->motions.items[slot], actor_at(world, slot)->radius, slot};
        ARRAY_PUSH(&band->members, member);
    }
}

// Flocks with the same list share a band.
static uint32_t band_for(World *world, Bands *bands, const Symbol tags[LIMIT_HEEDED_TAGS])
{
    if (tags[0] == NO_SYMBOL) {
        return NO_BAND;
    }
    uint64_t key = hash_bytes(0, tags, LIMIT_HEEDED_TAGS * sizeof *tags);
    uint32_t index = int_map_get(&bands->by_tags, key);
    if (index == INT_MAP_ABSENT) {
        index = bands->used++;
        int_map_set(&bands->by_tags, key, index);
        if (index == bands->all.count) {
            ARRAY_RESIZE(&bands->all, index + 1);
        }
        fill_band(world, tags, &bands->found, &bands->all.items[index]);
    }
    return index;
}

void bands_gather(World *world, const SettingsPool *pool, Bands *bands)
{
    bands->heeded.count = bands->used = 0;
    if (settings_tagged_count(pool) == 0) {
        return;
    }
    int_map_clear(&bands->by_tags);
    for (uint32_t i = 0; i < pool->shared.count; i++) {
        const SharedSettings *shared = &pool->shared.items[i];
        Heeded heeded = {NO_BAND, NO_BAND};
        if (shared->users > 0 && shared->settings.flocks) {
            heeded.feared = band_for(world, bands, settings_tags(pool, i)->feared);
            heeded.followed = band_for(world, bands, settings_tags(pool, i)->followed);
        }
        ARRAY_PUSH(&bands->heeded, heeded);
    }
    for (uint32_t i = 0; i < bands->used; i++) {
        band_sort(&bands->all.items[i], world->scene->size.y);
    }
}

void bands_free(Bands *bands)
{
    for (uint32_t i = 0; i < bands->all.count; i++) {
        band_free(&bands->all.items[i]);
    }
    ARRAY_FREE(&bands->all);
    ARRAY_FREE(&bands->heeded);
    ARRAY_FREE(&bands->found);
    int_map_free(&bands->by_tags);
}
