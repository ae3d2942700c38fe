// Finds the actors that a viewpoint has to think about this tick.
//
// Most actors near a viewpoint were near it last tick too, and have no news. The grid holds each
// actor's last two positions, so a search can pass over those without asking what the connection
// knows: it reports only those that crossed a boundary or have something to tell.

#pragma once

#include "replication/track_grid.h"

// Members of the grid: a bit for each of the 64 from `first` on.
typedef struct GridHit {
    uint64_t bits;
    uint32_t first;
} GridHit;

typedef ARRAY(GridHit) GridHits;

// What searches have found. An actor may be listed twice.
typedef struct Findings {
    // They came within entering distance of the viewpoint, or went out of leaving distance, or are
    // within it and have news other than a new course.
    Slots to_review;

    // Room to work in.
    ARRAY(uint32_t) blocks_to_test;
    GridHits hits;
} Findings;

// Adds to the list. With no previous viewpoint, all within entering distance have just come.
void track_search(const TrackGrid *grid, Vec2 viewpoint, const Vec2 *previous, Findings *findings);
void findings_free(Findings *findings);
