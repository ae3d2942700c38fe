// A picture in memory, and the anti-aliased shapes that everything on it is made of.
//
// SDL's renderers draw no smooth shapes, and its software one is slow to scale and turn sprites.
// Painting the pixels here keeps the picture sharp at any zoom, and the same in a window, a
// screenshot and a video. Everything is in pixels, and is clipped to the canvas.

#pragma once

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec2.h"
#include "model/look.h"

// A Colour is 0xAARRGGBB here: its top byte says how much of it covers what is beneath.

static inline Colour colour_faded(Colour colour, float share)
{
    return (Colour)((float)(colour >> 24) * float_clamp(share, 0, 1)) << 24 | (colour & 0xFFFFFF);
}

// `under` with `weight` 256ths of `over`. Red and blue share one multiplication.
static inline Colour colour_blend(Colour under, Colour over, uint32_t weight)
{
    uint32_t red_blue = (under & 0xFF00FF) * (256 - weight) + (over & 0xFF00FF) * weight;
    uint32_t green = (under & 0xFF00) * (256 - weight) + (over & 0xFF00) * weight;
    return 0xFF000000 | ((red_blue & 0xFF00FF00) | (green & 0xFF0000)) >> 8;
}

static inline Colour colour_mix(Colour from, Colour to, float share)
{
    return colour_blend(from, to, (uint32_t)(float_clamp(share, 0, 1) * 256));
}

// Toward white for an amount up to 1, and toward a cool black for one down to -1.
static inline Colour colour_lit(Colour colour, float amount)
{
    return amount > 0 ? colour_mix(colour, 0xFFFFFFFF, amount)
                      : colour_mix(colour, 0xFF0C1420, -amount);
}

// The columns or rows from `first` up to, but not including, `end`.
typedef struct Span {
    int first, end;
} Span;

// The pixels, of `count`, that the stretch from `low` to `high` touches.
static inline Span span_touching(float low, float high, int count)
{
    return (Span){(int)float_clamp(low, 0, (float)count),
                  (int)float_clamp(high + 1, 0, (float)count)};
}

typedef Colour FourPixels __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint16_t EightChannels __attribute__((vector_size(16)));

// A zeroed canvas is empty.
typedef struct Canvas {
    Colour *pixels; // row after row, with no gap; and three to spare, so that any four can be read
    int width, height;

    // The path that is being traced: how its coverage changes from each pixel to the next.
    float *coverage_steps;
    Span *traced_columns; // for each row
    Span traced_rows;
} Canvas;

// What was painted is lost if the size changes.
void canvas_resize(Canvas *canvas, int width, int height);
void canvas_free(Canvas *canvas);

// `coverage` is from 0 to 1.
static inline void canvas_cover(Colour *pixel, Colour colour, float coverage)
{
    *pixel = colour_blend(*pixel, colour, (uint32_t)((float)(colour >> 24) * coverage * 1.005f));
}

// A turned box with round corners. A line with round ends is such a box too.
typedef struct Slab {
    Vec2 centre, half_size;
    Vec2 direction; // of its own x axis; a unit vector
    float corner_radius;
} Slab;

void canvas_slab(Canvas *canvas, Slab slab, Colour colour);
void canvas_disc(Canvas *canvas, Vec2 centre, float radius, Colour colour);
void canvas_ring(Canvas *canvas, Vec2 centre, float radius, float width, Colour colour);

// Adds a side to the path. The sides must make closed loops that all run the same way round;
// where loops overlap or abut, their union is filled with no seam.
void canvas_trace(Canvas *canvas, Vec2 from, Vec2 to);
// Paints the path and forgets it.
void canvas_fill(Canvas *canvas, Colour colour);

// Paints pixels of a row that the path covers alike. A coverage of 1 or more is whole.
typedef void PaintRun(Canvas *canvas, int y, Span columns, float coverage, const void *context);
void canvas_fill_runs(Canvas *canvas, PaintRun *paint, const void *context);
