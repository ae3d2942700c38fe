#include "view/hud/loading.h"

static const float HEIGHT = 5;
static const Colour TRACK = 0xD916211C, FILLED = 0xFFFFD966;

static void draw_stretch(const Easel *easel, float share, Colour colour)
{
    Canvas *canvas = easel->screen.canvas;
    Vec2 half = {(float)canvas->width * share / 2, HEIGHT * easel->screen.scale / 2};
    canvas_slab(canvas, (Slab){.centre = half, .half_size = half, .direction = {1, 0}}, colour);
}

void loading_draw(const Easel *easel, ArtProgress progress)
{
    if (progress.bytes < progress.total_bytes) {
        draw_stretch(easel, 1, TRACK);
        draw_stretch(easel, (float)progress.bytes / (float)progress.total_bytes, FILLED);
    }
}
