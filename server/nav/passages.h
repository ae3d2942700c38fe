// What a search has learnt about the sides that it has crossed, so as to drop cones that come late.
//
// Polyanya compares ways only at the corners that they turn round. Among scattered obstacles, the
// cones from behind each one would therefore spread over all the ground that others have covered.
// But a cone is of no use if every point of it on a side can be reached sooner along that side,
// from one of its ends. Xin and Wang (2009) filter the windows of geodesics by the same test.

#pragma once

#include "nav/tile.h"

// The lengths of the shortest known ways to the two ends of a side.
typedef struct Passage {
    const Side *side;
    double to_start, to_end;
} Passage;

// Empty it for each search.
typedef ARRAY(Passage) Passages;

// A cone about to cross a side, with the directions of its two edges.
typedef struct Cone {
    Place place;
    Point right, left;
} Cone;

// For a cone from a root that a way of that length leads to. One that is not late is remembered.
bool nav_passages_is_late(Passages *passages, const Cone *cone, Point root, double length);
