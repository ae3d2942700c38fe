// Finds which of many boxes, of any size, overlap a given one.
//
// A box is listed in each cell that it covers, on the finest of several grids where those are few.
// Each grid wraps round a table of bounded size, so a larger world costs no more memory or time.
// Searches change nothing, and so may run on several threads at once.

#pragma once

#include "base/array.h"
#include "geometry/vec2.h"

enum {
    BOX_GRID_LEVELS = 6
};

typedef struct GridItem {
    Box bounds;
    uint32_t owner, part; // the caller's; together they name the item
} GridItem;

typedef ARRAY(GridItem) GridBucket;

typedef struct GridLevel {
    GridBucket *buckets; // null until the first item comes
    uint32_t shift;      // from the finest grid's cell numbers to its own
    uint32_t side;       // of the table: a power of two
    uint32_t item_count;
} GridLevel;

typedef struct BoxGrid {
    Box world;
    Box covered; // holds every item, and perhaps more
    uint32_t item_count;
    GridLevel levels[BOX_GRID_LEVELS];
} BoxGrid;

// Returns true to end the search.
typedef bool GridVisitor(void *context, const GridItem *item);

static inline Box box_join(Box a, Box b)
{
    return box_include(box_include(a, b.min), b.max);
}

// Of one point or more.
static inline Box box_of_points(const Vec2 *points, uint32_t count)
{
    Box box = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) {
        box = box_include(box, points[i]);
    }
    return box;
}

// Items may lie partly or wholly outside the world.
BoxGrid box_grid_make(Vec2 world_size);
void box_grid_free(BoxGrid *grid);

void box_grid_add(BoxGrid *grid, GridItem item);
// The item must be just as it was added.
void box_grid_remove(BoxGrid *grid, GridItem item);

// Visits each item that overlaps the box once, in no particular order. True if a visit ended it.
bool box_grid_search(const BoxGrid *grid, Box box, GridVisitor *visit, void *context);

// If this is false, a search would find nothing.
static inline bool box_grid_may_overlap(const BoxGrid *grid, Box box)
{
    return grid->item_count > 0 && box_overlaps(grid->covered, box);
}
