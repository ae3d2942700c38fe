// One square of a mesh, laid out for searching: convex cells, each a run of sides.

#pragma once

#include "nav/faces.h"

// From a corner of a cell to the next, with the cell on its left.
typedef struct Side {
    Point at;
    int32_t across; // the twin side's index; ACROSS_WALL; or ACROSS_SEAM less its seam's index
    int32_t corner; // the vertex at its start, or NO_INDEX if no obstacle is there
    int32_t cell;
    int32_t to_next : 31;   // add this to a side's address for the next of its cell
    unsigned to_pocket : 1; // all that lies across it is a dead end within this tile
} Side;

typedef struct Cell {
    int32_t first_side;
    uint32_t exit_count; // leaving out those that lead to pockets
    uint64_t mark;       // for a flood to use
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
    bool has_goal;   // of the search in progress
    Side *sides;
    Cell *cells;
    Rect *bounds; // by cell
    Seam *seams;
    uint32_t *roots, *passages; // by vertex and by side; for a search to use
    uint32_t cell_count, seam_count;
    size_t capacity_bytes; // of the one block that holds the arrays, and starts with `cells`
};

static inline const Side *side_next(const Side *side)
{
    return side + side->to_next;
}

// Replaces the tile's cells. The faces are used up.
void nav_tile_fill(Tile *tile, const Snap *snap, Faces *faces);
