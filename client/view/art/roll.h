// How far a ball has turned. The server knows only where a ball is; the viewer turns it by the
// distance that it is drawn to move, so that it rolls without slipping.

#pragma once

#include <stdint.h>

#include "geometry/vec2.h"

// The screen's x and y, with z toward the viewer.
typedef struct Vec3 {
    float x, y, z;
} Vec3;

// A unit quaternion.
typedef struct Roll {
    Vec3 axis;
    float w;
} Roll;

Roll roll_random(uint64_t seed);
Roll roll_along(Roll roll, Vec2 step, float radius);

// Where a point of the ball is now.
Vec3 roll_apply(Roll roll, Vec3 point);

static inline float vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
