// Dead ends, and the corners that they hide.
//
// A pocket is a part of a tile with one door: a single side, which is straight. No shortest path
// goes in and comes out again, so a search takes the door for a wall unless one of its ends is
// inside. With the doors shut, most corners of a ragged wall no longer stick out, and are asleep:
// no shortest path turns there.

#pragma once

#include "nav/spots.h"

typedef enum CornerUse {
    CORNER_STICKS_OUT = 1 << 0,
    CORNER_AT_START = 1 << 1, // of a door that the search in progress goes out by
    CORNER_AT_GOAL = 1 << 2,  // or in by
} CornerUse;

// For a tile whose cells have just been filled in.
void nav_pockets_find(Tile *tile, uint32_t vertex_count);

// Opens or shuts the doors of the pockets that one end of a search is in.
void nav_pockets_open(const Spot *spot, CornerUse end, bool is_open);
