// Finds points in a mesh: the cells that hold one, the nearest free one, and all that one leads to.

#pragma once

#include "nav/mesh.h"

// Cells, each by one of its sides.
typedef ARRAY(Place) Places;

// A point and the cells that hold it: several if it is on their sides, and none if it is blocked.
typedef struct Spot {
    Point at;
    Places cells;
} Spot;

// The cost of a query so far, and what it may come to.
typedef struct Budget {
    uint64_t steps, most_steps;
} Budget;

static inline Cell *place_cell(Place place)
{
    return &place.tile->cells[place.side->cell];
}

// False if the point is blocked.
bool nav_spot_locate(Mesh *mesh, Point at, Spot *spot);

// The free point nearest to `wanted`, no farther than `reach`, in a cell that does not bear the
// mark `shunned`. False if there is none, or if the budget runs out first.
bool nav_nearest_free(Mesh *mesh, Point wanted, double reach, uint64_t shunned, Budget *budget,
                      Point *nearest);
// The point of these cells, of which there must be some, that is nearest to `wanted`.
Point nav_nearest_among(const Places *cells, Point wanted);

typedef enum FloodEnd {
    FLOOD_ENCLOSED, // `reached` is everywhere that the spot leads to
    FLOOD_MET,
    FLOOD_TOO_WIDE,
} FloodEnd;

// Spreads from one spot until it meets the other or has reached `most_cells`. It leaves the mark,
// which must be a new one, on the cells that it reaches.
FloodEnd nav_flood(Mesh *mesh, const Spot *from, const Spot *other, uint64_t mark,
                   uint64_t most_cells, Places *reached);
Rect nav_places_bounds(const Places *cells);
