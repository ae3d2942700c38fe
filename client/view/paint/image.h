// Pixels with transparency, and the ways to put them on a canvas.

#pragma once

#include "view/paint/canvas.h"

// What lies beyond an image's edge.
typedef enum Border {
    BORDER_CLEAR,  // nothing, so the edge is smooth
    BORDER_SAME,   // more of the edge, which is then sharp, so that neighbours meet with no seam
    BORDER_REPEAT, // the image again
} Border;

// Its colours are premultiplied by their alpha. It has a border one pixel wide, so that a sample
// can always read its four neighbours. A zeroed image is empty.
typedef struct Image {
    Colour *pixels;
    int width, height;
    Border border;
} Image;

// From -1 up to the height, and likewise within the row.
static inline Colour *image_row(const Image *image, int y)
{
    return image->pixels + (size_t)(y + 1) * (image->width + 2) + 1;
}

// A clear one.
Image image_make(int width, int height);
void image_free(Image *image);
// Call it once the pixels are written.
void image_set_border(Image *image, Border border);
// The columns and rows of the source at a size no larger, each pixel the mean of those it covers.
Image image_shrink(const Image *source, Span columns, Span rows, int width, int height);
// Whatever is magenta takes the colour, and keeps its light and shade.
void image_dye(Image *image, Colour colour);
// Each pixel takes the colour that it would have over white, and keeps its alpha.
void image_whiten(Image *image);

// The parallelogram that an image is drawn on: its top-left corner, and its top and left sides.
typedef struct Quad {
    Vec2 corner, across, down;
} Quad;

Box quad_bounds(Quad quad);

typedef enum Filter {
    FILTER_SMOOTH,
    FILTER_NEAREST,
} Filter;

// The tint multiplies every channel. These two keep a canvas's own transparency.
void canvas_image(Canvas *canvas, const Image *image, Quad quad, Filter filter, Colour tint);
// As canvas_fill, with an image that repeats. `quad` is where one copy of it lies.
void canvas_fill_image(Canvas *canvas, const Image *image, Quad quad, Colour tint);
// One canvas over another, with its corner at a pixel.
void canvas_overlay(Canvas *canvas, const Canvas *over, int left, int top);
