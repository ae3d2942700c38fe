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

// Zeroed, it is empty.
typedef struct Sightings {
    ARRAY(Sighting) added, by_cell;
    Vec2 cells_per_cm;
    float longest_reach_cm;
    uint32_t cell_ends[SIGHTING_GRID_SIDE * SIGHTING_GRID_SIDE];
} Sightings;

// Add the actors, then sort them, which forgets those sorted before; then look.
void sightings_add(Sightings *sightings, const View *view, Slot slot);
void sightings_sort(Sightings *sightings, Vec2 world_size);
// Replaces `seen` with the others that the actor `self` sees from `from`.
void sightings_look(const Sightings *sightings, Slot self, Vec2 from, Motions *seen);

void sightings_free(Sightings *sightings);
