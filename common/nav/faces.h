// Divides a tile's free ground into convex faces: a constrained Delaunay triangulation, whose
// triangles are then merged wherever the result stays convex, as by Hertel and Mehlhorn (1983).
// Blocked ground gets no faces.

#pragma once

#include "nav/snap.h"

// One direction of an edge, with its face on the left. Half-edges h and h ^ 1 are twins. Those of
// the snap's fragment f are 2f and 2f + 1, and the diagonals come after all of these.
typedef struct HalfEdge {
    Point at; // where it starts
    int32_t vertex;
    int32_t next, previous; // round its face; `next` is NO_INDEX if it has none
} HalfEdge;

// A fragment that the sweep line crosses, and the strip of ground above it.
typedef struct Strip {
    int32_t floor; // the fragment's half-edge toward +x
    int32_t winding;
    int32_t newest; // starts at the strip's latest vertex
} Strip;

// A zeroed one is empty. It keeps its memory from one tile to the next.
typedef struct Faces {
    ARRAY(HalfEdge) edges;
    int32_t first_diagonal;
    ARRAY(Strip) strips;
    ARRAY(int32_t) suspects;
    SortKeys by_length;
} Faces;

void nav_faces_triangulate(Faces *faces, const Snap *snap);
void nav_faces_merge(Faces *faces);
void nav_faces_free(Faces *faces);
