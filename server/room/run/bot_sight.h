// Finds the actors of one sort that a client would see from a spot, for any number of spots.

#pragma once

#include "world/view.h"

enum {
    SIGHTING_GRID_SIDE = 64
};

typedef struct Sighting {
    Motion motion;
    float reach_cm;
    Slot slot;
} Sighting;

typedef ARRAY(Motion) Motions;
typedef ARRAY(Slot) SeenSlots;

// Zeroed, it is empty.
typedef struct BotSight {
    ARRAY(Sighting) added, by_cell;
    Vec2 cells_per_cm;
    float longest_reach_cm;
    uint32_t cell_ends[SIGHTING_GRID_SIDE * SIGHTING_GRID_SIDE];
} BotSight;

// Add the actors, then sort them, which forgets those sorted before; then look.
// An actor is seen from `radius_cm` beyond its cull distance.
void bot_sight_add(BotSight *sightings, const View *view, Slot slot, float radius_cm);
void bot_sight_sort(BotSight *sightings, Vec2 world_size);
// Replaces `seen` with the others that the actor `self` sees from `from`, and likewise `slots`
// unless it is null.
void bot_sight_look(const BotSight *sightings, Slot self, Vec2 from, Motions *seen,
                    SeenSlots *slots);

void bot_sight_free(BotSight *sightings);
