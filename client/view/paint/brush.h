// Draws on a canvas in the units that suit the subject: centimetres for the world, radii for an
// animal that faces +x, points for the panels. A brush is a small value; derive one and drop it.

#pragma once

#include "view/paint/canvas.h"

typedef struct Brush {
    Canvas *canvas;
    Vec2 origin;    // in pixels
    Vec2 direction; // of its x axis, on the canvas
    float scale;    // pixels to its unit
} Brush;

static inline Vec2 brush_to_pixels(Brush brush, Vec2 point)
{
    return vec2_add_scaled(brush.origin, vec2_rotate(point, brush.direction), brush.scale);
}

static inline Vec2 brush_from_pixels(Brush brush, Vec2 pixel)
{
    Vec2 offset = vec2_unrotate(vec2_subtract(pixel, brush.origin), brush.direction);
    return vec2_scale(offset, 1 / brush.scale);
}

// A brush with its origin at `at`, its x axis along `direction`, and `unit` of the old units to
// each of its own.
static inline Brush brush_within(Brush brush, Vec2 at, Vec2 direction, float unit)
{
    return (Brush){brush.canvas, brush_to_pixels(brush, at),
                   vec2_rotate(direction, brush.direction), brush.scale * unit};
}

// Moved by so many of its units along the canvas's own axes, as a shadow is whatever casts it.
static inline Brush brush_shifted(Brush brush, float right, float down)
{
    brush.origin = vec2_add_scaled(brush.origin, (Vec2){right, down}, brush.scale);
    return brush;
}

// The least box that holds what the canvas shows.
Box brush_bounds(Brush brush);
// Whether anything within `radius` of `at` may be on the canvas.
bool brush_reaches(Brush brush, Vec2 at, float radius);

void brush_disc(Brush brush, Vec2 centre, float radius, Colour colour);
void brush_ring(Brush brush, Vec2 centre, float radius, float width, Colour colour);
void brush_line(Brush brush, Vec2 from, Vec2 to, float width, Colour colour);
void brush_dashes(Brush brush, Vec2 from, Vec2 to, float width, float period, Colour colour);
void brush_arrow(Brush brush, Vec2 from, Vec2 to, float width, Colour colour);
void brush_box(Brush brush, Box box, float corner_radius, Colour colour);
void brush_frame(Brush brush, Box box, float width, Colour colour);
// A slice of a disc, between two headings in degrees.
void brush_sector(Brush brush, Vec2 centre, float radius, float from, float to, Colour colour);

// Adds a polygon, of either winding, to the path that canvas_fill paints.
void brush_trace(Brush brush, const Vec2 *points, uint32_t count);
void brush_trace_box(Brush brush, Box box);
void brush_trace_disc(Brush brush, Vec2 centre, float radius);
void brush_polygon(Brush brush, const Vec2 *points, uint32_t count, Colour colour);
void brush_polyline(Brush brush, const Vec2 *points, uint32_t count, bool closed, float width,
                    Colour colour);

// Positive if the points run clockwise on the screen.
float polygon_area(const Vec2 *points, uint32_t count);
