// Turns the points that people draw into outlines that the world can rely on.

#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "scene/description.h"

// Each fills in the outline's points and count, with repeated neighbours dropped.

// Refuses one that crosses itself, or has no area. The result's signed area is positive.
bool polygon_make(Arena *arena, PointList points, Outline *outline, Error *error);
bool polygon_make_line(Arena *arena, PointList points, Outline *outline, Error *error);

// Corners on the ellipse, the first along +x.
PointList polygon_ellipse(Arena *arena, Vec2 half_size, uint32_t sides);
PointList polygon_rectangle(Arena *arena, Vec2 half_size);
