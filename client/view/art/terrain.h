// The ground within the world's edge, and the woods beyond it.

#pragma once

#include "view/art/gallery.h"

// Covers the whole canvas. `point_cm` is how much of the world a point of the screen covers.
void terrain_draw_ground(const Gallery *gallery, Brush world, float point_cm);
// Adds to the path all that shows beyond the edge.
void terrain_trace_outside(Brush world, Vec2 world_size);
void terrain_draw_woods(const Gallery *gallery, Brush world, Vec2 world_size);
