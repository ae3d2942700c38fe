// Cuts the loops that meet one tile into fragments that end on the lattice and never cross.
//
// This is snap rounding (Hobby, "Practical segment intersection with finite precision output",
// 1999). The unit square about each end of a segment, each crossing, and each place where a segment
// meets the tile's border is "hot", and a segment is bent through the centre of every hot square
// that it passes. All of it is worked out from whole segments, never from clipped ones, so two
// tiles find the same points on the seam between them.

#pragma once

#include "nav/grow.h"
#include "nav/keys.h"

enum {
    NO_INDEX = -1
};

// What lies across an edge, where that is not a cell of the same tile.
enum {
    ACROSS_WALL = -1,
    ACROSS_SEAM = -2,
};

// Runs from a to b, with a before b by x and then by y.
typedef struct Segment {
    Point a, b;
    int32_t winding; // how much more its left is wound round than its right
} Segment;

typedef struct Vertex {
    Point at;
    int32_t first_fragment; // of those that lead to later vertices, from the lowest to the highest
    bool on_obstacle;       // false only for a bare corner of the tile
} Vertex;

typedef struct Fragment {
    int32_t to, next;
    int32_t winding;
    int32_t across;
} Fragment;

// A zeroed one is empty. It keeps its memory from one tile to the next.
typedef struct Snap {
    Rect rect;
    ARRAY(Segment) segments;
    SortKeys by_x, hot;
    ARRAY(int32_t) passed;

    // The result. The tile's border is among the fragments.
    ARRAY(Vertex) vertices; // by x and then by y
    ARRAY(Fragment) fragments;
    int32_t first_winding; // just outside the first vertex's lowest fragment
} Snap;

void nav_snap_begin(Snap *snap, Rect rect);
// A neighbour's corners on the border are vertices of both tiles.
void nav_snap_add_corners(Snap *snap, Rect tile);
// False if the loop covers the whole tile, which then needs no more work.
bool nav_snap_add(Snap *snap, const Loop *loop);
// Borders that lie on those of `world` become walls.
void nav_snap_finish(Snap *snap, Rect world);
void nav_snap_free(Snap *snap);
