// The shapes that bodies cannot pass, as both ends of the wire know them.

#pragma once

#include <stdint.h>

#include "geometry/vec2.h"

// A filled polygon, or a fence: an open line with a thickness. Its holder owns the points.
typedef struct Outline {
    const Vec2 *points; // relative to its actor
    uint32_t count;     // 0 for no outline
    float thickness;    // above 0 for a fence
    bool aligned;       // turns with its actor's heading
    bool solid;         // stops bodies now
} Outline;

// Everything within `radius` of the segment from a to b.
typedef struct Edge {
    Vec2 a, b;
    float radius;
} Edge;

// One square piece of a map's walls, in world coordinates. Its holder owns the arrays.
typedef struct WallChunk {
    Box bounds;
    const Outline *solids; // the blocked area, to draw and to plan paths around
    uint32_t solid_count;
    const Edge *edges; // its border with free ground, to collide with
    uint32_t edge_count;
} WallChunk;
