#include "view/paint/brush.h"

#include "geometry/trig.h"

Box brush_bounds(Brush brush)
{
    Vec2 size = {(float)brush.canvas->width, (float)brush.canvas->height};
    Vec2 first = brush_from_pixels(brush, (Vec2){0, 0});
    Box bounds = box_include((Box){first, first}, brush_from_pixels(brush, size));
    bounds = box_include(bounds, brush_from_pixels(brush, (Vec2){size.x, 0}));
    return box_include(bounds, brush_from_pixels(brush, (Vec2){0, size.y}));
}

bool brush_reaches(Brush brush, Vec2 at, float radius)
{
    Box canvas = {{0, 0}, {(float)brush.canvas->width, (float)brush.canvas->height}};
    return box_contains(box_grow(canvas, radius * brush.scale + 1), brush_to_pixels(brush, at));
}

void brush_disc(Brush brush, Vec2 centre, float radius, Colour colour)
{
    canvas_disc(brush.canvas, brush_to_pixels(brush, centre), radius * brush.scale, colour);
}

void brush_ring(Brush brush, Vec2 centre, float radius, float width, Colour colour)
{
    canvas_ring(brush.canvas, brush_to_pixels(brush, centre), radius * brush.scale,
                width * brush.scale, colour);
}

void brush_line(Brush brush, Vec2 from, Vec2 to, float width, Colour colour)
{
    Vec2 a = brush_to_pixels(brush, from);
    Vec2 b = brush_to_pixels(brush, to);
    float radius_px = width * brush.scale / 2;
    Slab slab = {
        .centre = vec2_lerp(a, b, 0.5f),
        .half_size = {vec2_distance(a, b) / 2 + radius_px, radius_px},
        .direction = vec2_direction_or(vec2_subtract(b, a), (Vec2){1, 0}),
        .corner_radius = radius_px,
    };
    canvas_slab(brush.canvas, slab, colour);
}

void brush_dashes(Brush brush, Vec2 from, Vec2 to, float width, float period, Colour colour)
{
    const float most_dashes = 2000;
    int count = (int)float_clamp(vec2_distance(from, to) / period + 0.5f, 1, most_dashes);
    for (int i = 0; i < count; i++) {
        brush_line(brush, vec2_lerp(from, to, ((float)i + 0.28f) / (float)count),
                   vec2_lerp(from, to, ((float)i + 0.72f) / (float)count), width, colour);
    }
}

void brush_arrow(Brush brush, Vec2 from, Vec2 to, float width, Colour colour)
{
    Vec2 direction = vec2_direction_or(vec2_subtract(to, from), (Vec2){1, 0});
    const Vec2 head[] = {{2, 0}, {-2.5f, 2.2f}, {-2.5f, -2.2f}};
    brush_line(brush, from, to, width, colour);
    brush_polygon(brush_within(brush, to, direction, width), head, 3, colour);
}

void brush_box(Brush brush, Box box, float corner_radius, Colour colour)
{
    Slab slab = {
        .centre = brush_to_pixels(brush, vec2_lerp(box.min, box.max, 0.5f)),
        .half_size = vec2_scale(vec2_subtract(box.max, box.min), brush.scale / 2),
        .direction = brush.direction,
        .corner_radius = corner_radius * brush.scale,
    };
    canvas_slab(brush.canvas, slab, colour);
}

void brush_frame(Brush brush, Box box, float width, Colour colour)
{
    const Vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    brush_polyline(brush, corners, 4, true, width, colour);
}

void brush_sector(Brush brush, Vec2 centre, float radius, float from, float to, Colour colour)
{
    enum {
        STEPS = 24
    };
    Vec2 points[STEPS + 2] = {centre};
    for (int i = 0; i <= STEPS; i++) {
        Vec2 direction = trig_direction(from + (to - from) * (float)i / STEPS);
        points[i + 1] = vec2_add_scaled(centre, direction, radius);
    }
    brush_polygon(brush, points, STEPS + 2, colour);
}

float polygon_area(const Vec2 *points, uint32_t count)
{
    float doubled = 0;
    for (uint32_t i = 2; i < count; i++) {
        doubled += vec2_cross(vec2_subtract(points[i - 1], points[0]),
                              vec2_subtract(points[i], points[0]));
    }
    return doubled / 2;
}

void brush_trace(Brush brush, const Vec2 *points, uint32_t count)
{
    bool clockwise = polygon_area(points, count) > 0;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 a = brush_to_pixels(brush, points[i]);
        Vec2 b = brush_to_pixels(brush, points[(i + 1) % count]);
        canvas_trace(brush.canvas, clockwise ? a : b, clockwise ? b : a);
    }
}

void brush_trace_box(Brush brush, Box box)
{
    const Vec2 corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    brush_trace(brush, corners, 4);
}

// With enough sides to be within a quarter of a pixel of round.
void brush_trace_disc(Brush brush, Vec2 centre, float radius)
{
    enum {
        MOST_SIDES = 256
    };
    Vec2 points[MOST_SIDES];
    uint32_t sides =
        (uint32_t)float_clamp(4.5f * sqrtf(fabsf(radius) * brush.scale), 6, MOST_SIDES);
    for (uint32_t i = 0; i < sides; i++) {
        points[i] = vec2_add_scaled(centre, trig_direction(360 * (float)i / (float)sides), radius);
    }
    brush_trace(brush, points, sides);
}

void brush_polygon(Brush brush, const Vec2 *points, uint32_t count, Colour colour)
{
    brush_trace(brush, points, count);
    canvas_fill(brush.canvas, colour);
}

void brush_polyline(Brush brush, const Vec2 *points, uint32_t count, bool closed, float width,
                    Colour colour)
{
    for (uint32_t i = closed ? 0 : 1; i < count; i++) {
        brush_line(brush, points[(i + count - 1) % count], points[i], width, colour);
    }
}
