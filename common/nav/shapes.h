// The outlines that paths must go round, in world coordinates, and where to find them.

#pragma once

#include "base/ids.h"
#include "base/int_map.h"
#include "geometry/box_grid.h"
#include "geometry/outline.h"
#include "nav/keys.h"

// An outline that has been placed.
typedef struct Shape {
    ARRAY(Vec2) points;
    float thickness;
    Box bounds;
    Slot owner, spared;
    Slot next_sparing, previous_sparing; // the owners of other shapes that spare the same walker
} Shape;

typedef struct Shapes {
    ARRAY(const Outline *) walls;
    ARRAY(Shape) placed;
    IntMap by_owner;      // to an index in `placed`
    IntMap first_sparing; // from a walker to an owner
    BoxGrid grid;
    Shape draft;
} Shapes;

Shapes nav_shapes_make(Vec2 world_size, const WallChunk *walls, uint32_t wall_count);
void nav_shapes_free(Shapes *shapes);

// Null if it has none. Valid until the next change.
Shape *nav_shapes_of(const Shapes *shapes, Slot owner);
// The first of those that spare the walker, or null.
const Shape *nav_shapes_sparing(const Shapes *shapes, Slot walker);

// Makes the draft from an outline at a pose. False if the owner's shape is just that already.
bool nav_shapes_draft(Shapes *shapes, Slot owner, const Outline *outline, Vec2 position,
                      float heading, Slot spared);
// Puts the draft in place of its owner's shape.
void nav_shapes_commit(Shapes *shapes);
void nav_shapes_remove(Shapes *shapes, Slot owner);

// Lists the outlines that overlap the box and are in the walker's way, in an order that does not
// depend on when they were placed.
void nav_shapes_find(const Shapes *shapes, Box box, Slot walker, SortKeys *found);
Outline nav_shapes_outline(const Shapes *shapes, uint64_t found);
