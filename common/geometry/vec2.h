// Points, directions and boxes in the plane, from operations that IEEE 754 defines to the bit.

#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Box {
    Vec2 min, max;
} Box;

typedef struct Motion {
    Vec2 position, velocity;
} Motion;

// Unlike fminf and fmaxf these are one comparison, which every vector unit repeats exactly.
static inline float float_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float float_max(float a, float b)
{
    return a > b ? a : b;
}

static inline float float_clamp(float value, float low, float high)
{
    return float_min(float_max(value, low), high);
}

static inline Vec2 vec2_add(Vec2 a, Vec2 b)
{
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 vec2_subtract(Vec2 a, Vec2 b)
{
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 vec2_scale(Vec2 v, float factor)
{
    return (Vec2){v.x * factor, v.y * factor};
}

// a + b * factor
static inline Vec2 vec2_add_scaled(Vec2 a, Vec2 b, float factor)
{
    return (Vec2){a.x + b.x * factor, a.y + b.y * factor};
}

static inline Vec2 vec2_lerp(Vec2 from, Vec2 to, float share)
{
    return vec2_add_scaled(from, vec2_subtract(to, from), share);
}

static inline float vec2_dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_cross(Vec2 a, Vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

// A quarter turn from +x toward +y: to the right, as seen on screen.
static inline Vec2 vec2_perp(Vec2 v)
{
    return (Vec2){-v.y, v.x};
}

// Turns v by the heading that the unit vector `direction` points along.
static inline Vec2 vec2_rotate(Vec2 v, Vec2 direction)
{
    return (Vec2){v.x * direction.x - v.y * direction.y, v.x * direction.y + v.y * direction.x};
}

static inline Vec2 vec2_unrotate(Vec2 v, Vec2 direction)
{
    return (Vec2){vec2_dot(direction, v), vec2_cross(direction, v)};
}

static inline bool vec2_equal(Vec2 a, Vec2 b)
{
    return a.x == b.x && a.y == b.y;
}

static inline float vec2_length(Vec2 v)
{
    return sqrtf(vec2_dot(v, v));
}

static inline float vec2_distance_squared(Vec2 a, Vec2 b)
{
    Vec2 offset = vec2_subtract(b, a);
    return vec2_dot(offset, offset);
}

static inline float vec2_distance(Vec2 a, Vec2 b)
{
    return sqrtf(vec2_distance_squared(a, b));
}

// The unit vector along v, or `fallback` if v is too short to have a direction.
static inline Vec2 vec2_direction_or(Vec2 v, Vec2 fallback)
{
    float length = vec2_length(v);
    return length > 1e-12f ? (Vec2){v.x / length, v.y / length} : fallback;
}

static inline Vec2 vec2_limit(Vec2 v, float longest)
{
    float length = vec2_length(v);
    return length > longest ? vec2_scale(v, longest / length) : v;
}

static inline Box box_around(Vec2 centre, Vec2 half_size)
{
    return (Box){vec2_subtract(centre, half_size), vec2_add(centre, half_size)};
}

static inline Box box_grow(Box box, float margin)
{
    return (Box){{box.min.x - margin, box.min.y - margin},
                 {box.max.x + margin, box.max.y + margin}};
}

static inline Box box_include(Box box, Vec2 point)
{
    return (Box){{float_min(box.min.x, point.x), float_min(box.min.y, point.y)},
                 {float_max(box.max.x, point.x), float_max(box.max.y, point.y)}};
}

static inline bool box_contains(Box box, Vec2 point)
{
    return point.x >= box.min.x && point.x <= box.max.x && point.y >= box.min.y &&
           point.y <= box.max.y;
}

static inline bool box_overlaps(Box a, Box b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

// The point of the box that is nearest to `point`.
static inline Vec2 box_clamp(Box box, Vec2 point)
{
    return (Vec2){float_clamp(point.x, box.min.x, box.max.x),
                  float_clamp(point.y, box.min.y, box.max.y)};
}
