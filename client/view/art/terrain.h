// The ground: a meadow within the world's edge and woods beyond it. Nothing is stored; every patch,
// flower and tree follows from a hash of where it is, so a world of any size costs the same.

#pragma once

#include "view/paint/brush.h"

// Covers the whole canvas.
void terrain_draw_grass(Brush world);
void terrain_draw_woods(Brush world, Vec2 world_size);
