// The small map in the corner, and the arrow that points to a pen that is off the screen.

#pragma once

#include "view/picture/field.h"

void minimap_draw(const Easel *easel, const Sight *sight, FieldCache *cache);
void minimap_draw_compass(const Easel *easel, const Sight *sight);

// Whether a pixel is on the map, and if so where that is in the world.
bool minimap_locate(const Easel *easel, const Sight *sight, Vec2 pixel, Vec2 *position);
