// Which side of a line a point is on.

#pragma once

#include "geometry/vec2.h"

// Twice the signed area of the triangle: positive if `point` is to the right of the line from a to
// b, as seen on screen. Doubles keep a long line's products exact enough.
static inline double orientation(Vec2 a, Vec2 b, Vec2 point)
{
    return ((double)b.x - a.x) * ((double)point.y - a.y) -
           ((double)b.y - a.y) * ((double)point.x - a.x);
}
