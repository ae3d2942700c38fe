// One square of a mesh, laid out for searching: convex cells, each a run of sides.

#pragma once

#include "world/nav/faces.h"

// From a corner of a cell to the next, with the cell on its left.
typedef struct Side {
    Point at;
    int32_t across; // the twin side's index, or ACROSS_WALL, or a seam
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

typedef struct Tile {
    bool is_built;
    bool has_goal;                         // of the search in progress
    struct Tile *neighbours[BORDER_COUNT]; // null until first needed
    Side *sides;
    Cell *cells;
    int32_t *seam_sides; // by seam code; NO_INDEX where the seam is blocked
    uint32_t *roots;     // by vertex; for a search to use
    uint32_t cell_count, seam_code_count;
    int32_t column, row;
    size_t capacity_bytes; // of the one block that holds the arrays, and starts with `cells`
} Tile;

// A side, and the tile that it is in.
typedef struct Place {
    Tile *tile;
    const Side *side;
} Place;

static inline const Side *side_next(const Side *side)
{
    return side + side->to_next;
}

// Replaces the tile's cells. The faces are used up.
void nav_tile_fill(Tile *tile, const Snap *snap, Faces *faces);
