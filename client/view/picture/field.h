// The world itself, drawn in layers from the grass up to the players' names.

#pragma once

#include "view/paint/font.h"
#include "view/paint/mosaic.h"
#include "view/picture/sight.h"
#include "view/picture/traces.h"

// The means to draw one frame.
typedef struct Easel {
    Brush world;  // in centimetres
    Brush screen; // in points from the top-left corner; a point is a pixel at 1280 x 720
    Vec2 size;    // of the screen, in points
    Font *font;
    const Gallery *gallery;
    double now_s;
} Easel;

// How much of the world a point covers.
static inline float easel_point_cm(const Easel *easel)
{
    return easel->screen.scale / easel->world.scale;
}

// Where a place in the world is on the screen.
static inline Vec2 easel_to_screen(const Easel *easel, Vec2 position)
{
    return brush_from_pixels(easel->screen, brush_to_pixels(easel->world, position));
}

// What is kept from one frame to the next, only to save time. A zeroed one is empty.
typedef struct FieldCache {
    Mosaic ground, canopy, minimap_tiles;
    Canvas lights, minimap_ground;
} FieldCache;

void field_draw(const Easel *easel, const Sight *sight, const Traces *traces, FieldCache *cache);
void field_cache_free(FieldCache *cache);
