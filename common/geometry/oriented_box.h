// A rectangle that turns about its centre with an actor's heading, such as a pen's floor.

#pragma once

#include "geometry/vec2.h"

typedef struct OrientedBox {
    Vec2 centre, half_size;
    Vec2 facing; // the unit vector along its own x axis
} OrientedBox;

// From its own frame, whose origin is its centre, to the world's.
static inline Vec2 oriented_box_to_world(OrientedBox box, Vec2 point)
{
    return vec2_add(box.centre, vec2_rotate(point, box.facing));
}

static inline bool oriented_box_contains(OrientedBox box, Vec2 point)
{
    Vec2 offset = vec2_unrotate(vec2_subtract(point, box.centre), box.facing);
    return fabsf(offset.x) <= box.half_size.x && fabsf(offset.y) <= box.half_size.y;
}

// The least upright box that holds it, to within rounding.
static inline Box oriented_box_bounds(OrientedBox box)
{
    Vec2 lean = {fabsf(box.facing.x), fabsf(box.facing.y)};
    return box_around(box.centre, (Vec2){box.half_size.x * lean.x + box.half_size.y * lean.y,
                                         box.half_size.x * lean.y + box.half_size.y * lean.x});
}

// Two rectangles are apart only if an axis of one of them separates them.
static inline bool oriented_box_overlaps(OrientedBox box, Box upright)
{
    Vec2 middle = vec2_lerp(upright.min, upright.max, 0.5f);
    OrientedBox other = {vec2_unrotate(vec2_subtract(middle, box.centre), box.facing),
                         vec2_subtract(upright.max, middle),
                         {box.facing.x, -box.facing.y}};
    return box_overlaps(oriented_box_bounds(box), upright) &&
           box_overlaps(oriented_box_bounds(other), box_around((Vec2){0, 0}, box.half_size));
}
