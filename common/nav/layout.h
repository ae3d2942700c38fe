// Divides the world into the squares that tiles cover: a quadtree over the corners of the shapes.
//
// A search is quickest over few tiles, and a change is cheapest in a small one. So open ground and
// a map's walls, which never change, get large squares; placed outlines get small ones; and a heap
// of them gets tiny ones, most of which lie within one outline and take no work.
//
// The squares depend on the shapes alone, and not on the order in which those came.

#pragma once

#include "base/array.h"
#include "nav/lattice.h"

enum {
    LAYOUT_MOST_DEPTH = 16
};

typedef struct Square {
    Point min;
    int32_t side;
} Square;

// A corner of a shape, or a point along one of its long edges.
typedef struct Sample {
    Point at;
    bool is_wall;
} Sample;

typedef struct QuadNode {
    Square square;
    uint32_t sample_count, wall_count; // all that are within it, and those of them that are walls'
    bool is_dirty;
    struct QuadNode *children; // four, or null
    ARRAY(Sample) samples;     // if it has no children
} QuadNode;

typedef struct Layout {
    QuadNode root;
} Layout;

Layout nav_layout_make(Vec2 world_size);
void nav_layout_free(Layout *layout);

// The squares stay as they are until the layout is settled.
void nav_layout_add(Layout *layout, const Vec2 *corners, uint32_t count, bool is_wall);
void nav_layout_remove(Layout *layout, const Vec2 *corners, uint32_t count);

// Hears of a square just before it is divided or made whole.
typedef void LayoutListener(void *context, Rect square);
void nav_layout_settle(Layout *layout, LayoutListener *listen, void *context);

// For a point on a border, it is the square toward +x or +y.
Square nav_layout_square_at(const Layout *layout, Point at);

// Goes through the squares that touch a rectangle.
typedef struct SquareWalk {
    Rect rect;
    uint32_t count;
    const QuadNode *waiting[3 * LAYOUT_MOST_DEPTH + 1];
} SquareWalk;

void nav_layout_walk(const Layout *layout, Rect rect, SquareWalk *walk);
bool nav_layout_next(SquareWalk *walk, Square *square);

static inline Rect square_rect(Square square)
{
    return (Rect){square.min, {square.min.x + square.side, square.min.y + square.side}};
}
