// Keeps a layer that does not move as squares of pixels, so that a camera that pans paints only
// the squares that come into sight.

#pragma once

#include "view/paint/brush.h"

typedef struct MosaicSquare {
    Canvas canvas;
    uint64_t key; // of what it shows
} MosaicSquare;

// A zeroed one is empty.
typedef struct Mosaic {
    ARRAY(MosaicSquare) squares;
} Mosaic;

// Paints on a canvas that is clear.
typedef void PaintLayer(Brush world, void *context);

// `version` must change whenever the layer does. The brush must be upright, with its origin on a
// whole pixel.
void mosaic_draw(Mosaic *mosaic, Brush world, uint64_t version, PaintLayer *paint, void *context);
void mosaic_free(Mosaic *mosaic);
