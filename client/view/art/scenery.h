// What has an outline or an area: obstacles, fences, walls, flat areas and pens. Lengths are
// centimetres, and art/README.md has the rules.

#pragma once

#include "geometry/outline.h"
#include "model/gate.h"
#include "view/art/looks.h"

// `own` is a brush in which the outline can be drawn as it is.

// An obstacle that has no look of its own, and goes by its shape.
void scenery_draw_plain(const Gallery *gallery, Brush own, const Outline *outline, Colour colour);
// A look that is stretched over the outline, or repeated along it.
void scenery_draw_fitted(const Gallery *gallery, Brush own, const Outline *outline, Look look,
                         Colour colour);
// A player's obstacle.
void scenery_draw_hurdle(const Gallery *gallery, Brush own, const Outline *outline, Colour colour);
void scenery_draw_walls(const Gallery *gallery, Brush world, const WallChunk *const *chunks,
                        uint32_t count);

// Adds to the path what an outline covers, and `margin` more all round.
void scenery_trace(Brush own, const Outline *outline, float margin);

// A team's shape, about 2 units wide, so that nothing depends on colour alone.
void scenery_draw_badge(const Gallery *gallery, Brush brush, uint32_t team, Colour colour);

typedef struct PenFloor {
    OrientedBox area;
    Gate gate;
    float gate_width;
    uint32_t team;
    Colour colour;
} PenFloor;

void scenery_draw_pen(const Gallery *gallery, Brush world, const PenFloor *pen, double now_s);
