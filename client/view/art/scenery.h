// Drawings of what stands on the ground: fences, stones, walls, pens and flags.

#pragma once

#include "geometry/outline.h"
#include "model/gate.h"
#include "view/paint/brush.h"

// These two take points in any unit.
void scenery_draw_stone(Brush brush, const Vec2 *points, uint32_t count, Colour colour);
// Its foot is at the brush's origin, and it is about 3 units tall.
void scenery_draw_flag(Brush brush, Colour colour);

// The rest are in centimetres.

// A fence or a block of stone. One that stops nobody is only a dashed line.
void scenery_draw_outline(Brush brush, const Outline *outline, Colour colour);
// A player's obstacle: a striped bar as long as the outline.
void scenery_draw_hurdle(Brush brush, const Outline *outline, Colour colour);
void scenery_draw_walls(Brush world, const WallChunk *const *chunks, uint32_t count);

typedef struct PenFloor {
    OrientedBox area;
    Gate gate;
    float gate_width;
    uint32_t team;
    Colour colour;
} PenFloor;

void scenery_draw_pen(Brush world, const PenFloor *pen, double now_s);
