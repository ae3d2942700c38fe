// Gathers, for each tick's steering, the actors that flocks fear and follow by their tags.

#pragma once

#include "crowd/band.h"
#include "world/flock/settings.h"
#include "world/state/core.h"

// A zeroed one is empty. It keeps nothing from one tick to the next but its memory.
typedef struct Bands {
    ARRAY(Band) all;      // one for each list of tags that is in use, and then spare ones
    ARRAY(Heeded) heeded; // for each of the pool's settings; none if no flock heeds anyone
    uint32_t used;
    IntMap by_tags;
    SlotList found;
} Bands;

void bands_gather(World *world, const SettingsPool *pool, Bands *bands);
void bands_free(Bands *bands);
