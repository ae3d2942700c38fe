// One square of a mesh, laid out for searching: convex cells, each a run of sides.

#pragma once

#include "nav/faces.h"

// From a corner of a cell to the next, with the cell on its left.
typedef struct Side {
    Point at;
    int32_t across; // the twin side's index; ACROSS_WALL; or ACROSS_SEAM less its seam's index
    int32_t corner; // the vertex at its start, or NO_INDEX if no obstacle is there
    int32_t bytes_to_next; // of its cell; a search does little but follow these
    int32_t cell : 30;
    unsigned is_door : 1; // into a pocket; see pockets.h
    unsigned is_shut : 1; // it is a door, or the back of one, that a search is not to cross
} Side;

typedef struct Cell {
    int32_t first_side : 31;
    unsigned has_goal : 1; // of the search in progress
    int32_t entrance;      // the door of the smallest pocket that it is in, or NO_INDEX
    uint64_t mark;         // for a flood to use
} Cell;

typedef struct Tile Tile;

// A side, and the tile that it is in.
typedef struct Place {
    Tile *tile;
    const Side *side;
} Place;

// A side on the tile's border, and its twin as that was last found.
typedef struct Seam {
    const Side *side;
    Place twin;           // with no tile until first needed
    uint64_t twin_serial; // it is out of date unless this is still its tile's
} Seam;

struct Tile {
    uint64_t serial; // new with each build; 0 while it needs one
    Side *sides;
    Cell *cells;
    Rect *bounds; // by cell
    Seam *seams;
    uint32_t *roots, *passages; // by vertex and by side; for a search to use
    uint8_t *corner_uses;       // by vertex; see pockets.h
    uint32_t cell_count, side_count, seam_count;
    size_t capacity_bytes; // of the one block that holds the arrays, and starts with `cells`
};

static inline const Side *side_next(const Side *side)
{
    return (const Side *)((const char *)side + side->bytes_to_next);
}

// Replaces the tile's cells. The faces are used up.
void nav_tile_fill(Tile *tile, const Snap *snap, Faces *faces);
