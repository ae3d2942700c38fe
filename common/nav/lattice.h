// The mesh's coordinates: whole sixteenths of a centimetre, on which every test of side is exact.
//
// "Left" here is the side toward which +x turns into +y, and "above" is toward +y, as in a
// textbook. On the screen, where y runs down, both are mirrored.

#pragma once

#include <stdint.h>

#include "geometry/vec2.h"

enum {
    LATTICE_PER_CM = 16,
    // Over 300 km. Twice the cross product of any two differences still fits in 64 bits.
    LATTICE_LIMIT = 1 << 29,
};

typedef struct Point {
    int32_t x, y;
} Point;

// Includes its border.
typedef struct Rect {
    Point min, max;
} Rect;

static inline int32_t lattice_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t lattice_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t lattice_round(double units)
{
    double above = units > -LATTICE_LIMIT ? units : -LATTICE_LIMIT;
    double within = above < LATTICE_LIMIT ? above : LATTICE_LIMIT;
    return (int32_t)(within + (LATTICE_LIMIT + 0.5)) - LATTICE_LIMIT;
}

static inline Point point_from_cm(Vec2 v)
{
    return (Point){lattice_round((double)v.x * LATTICE_PER_CM),
                   lattice_round((double)v.y * LATTICE_PER_CM)};
}

// Exact anywhere in a world.
static inline Vec2 point_to_cm(Point p)
{
    return (Vec2){(float)p.x / LATTICE_PER_CM, (float)p.y / LATTICE_PER_CM};
}

static inline bool point_equal(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

static inline Point point_subtract(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y};
}

// Positive if b points to the left of a.
static inline int64_t point_cross(Point a, Point b)
{
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

static inline int64_t point_dot(Point a, Point b)
{
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

// Positive if p is to the left of the line from a to b, and zero if it is on it.
static inline int64_t point_side(Point a, Point b, Point p)
{
    return point_cross(point_subtract(b, a), point_subtract(p, a));
}

static inline double point_distance(Point a, Point b)
{
    Point offset = point_subtract(b, a);
    return sqrt((double)point_dot(offset, offset));
}

static inline bool rect_contains(Rect rect, Point p)
{
    return (p.x >= rect.min.x) & (p.x <= rect.max.x) & (p.y >= rect.min.y) & (p.y <= rect.max.y);
}

static inline bool rect_touches(Rect a, Rect b)
{
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y);
}

static inline Rect rect_from_cm(Box box)
{
    return (Rect){point_from_cm(box.min), point_from_cm(box.max)};
}

static inline Point rect_clamp(Rect rect, Point p)
{
    return (Point){lattice_min(lattice_max(p.x, rect.min.x), rect.max.x),
                   lattice_min(lattice_max(p.y, rect.min.y), rect.max.y)};
}

static inline Rect rect_include(Rect rect, Point p)
{
    return (Rect){{lattice_min(rect.min.x, p.x), lattice_min(rect.min.y, p.y)},
                  {lattice_max(rect.max.x, p.x), lattice_max(rect.max.y, p.y)}};
}
