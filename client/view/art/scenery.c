#include "view/art/scenery.h"

#include "base/random.h"
#include "view/art/palette.h"

static const Vec2 TOWARD_SUN = {-0.63f, -0.78f};

// Corner i, moved inward so that both of its sides move in by `depth`.
static Vec2 inset_corner(const Vec2 *points, uint32_t count, uint32_t i, float depth)
{
    Vec2 corner = points[i % count];
    Vec2 before = vec2_subtract(corner, points[(i + count - 1) % count]);
    Vec2 after = vec2_subtract(points[(i + 1) % count], corner);
    Vec2 a = vec2_perp(vec2_direction_or(before, (Vec2){0, 0}));
    Vec2 b = vec2_perp(vec2_direction_or(after, (Vec2){0, 0}));
    return vec2_add_scaled(corner, vec2_add(a, b), depth / float_max(1 + vec2_dot(a, b), 0.5f));
}

// Infinite unless the points are a rectangle's.
static float rectangle_breadth(const Vec2 *points, uint32_t count)
{
    if (count != 4) {
        return INFINITY;
    }
    float a = vec2_distance(points[0], points[1]);
    float b = vec2_distance(points[1], points[2]);
    bool square_cornered =
        fabsf(fabsf(polygon_area(points, count)) - a * b) < 0.001f * a * b &&
        fabsf(vec2_distance(points[0], points[2]) - vec2_distance(points[1], points[3])) < 1;
    return square_cornered ? float_min(a, b) : INFINITY;
}

// A flat top, and a bevel on each side that is lit by how it faces the sun. On a rectangle they
// meet, as a roof does.
static void draw_bevelled(Brush brush, const Vec2 *points, uint32_t count, float deepest,
                          Colour colour)
{
    float perimeter = 1e-6f;
    for (uint32_t i = 0; i < count; i++) {
        perimeter += vec2_distance(points[i], points[(i + 1) % count]);
    }
    float depth = float_clamp(0.7f * polygon_area(points, count) / perimeter, -deepest, deepest);
    float breadth = rectangle_breadth(points, count);
    depth = isinf(breadth) ? depth : copysignf(breadth * 0.47f, depth);

    brush_polygon(brush, points, count, colour);
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 face[] = {points[i], points[(i + 1) % count],
                             inset_corner(points, count, i + 1, depth),
                             inset_corner(points, count, i, depth)};
        Vec2 along = vec2_direction_or(vec2_subtract(face[1], face[0]), (Vec2){0, 0});
        float light = vec2_dot(vec2_perp(along), TOWARD_SUN) * (depth > 0 ? -1.0f : 1.0f);
        brush_polygon(brush, face, 4, colour_lit(colour, light * 0.3f - 0.08f));
    }
    brush_polyline(brush, points, count, true, 1.2f / brush.scale, colour_lit(colour, -0.55f));
}

void scenery_draw_stone(Brush brush, const Vec2 *points, uint32_t count, Colour colour)
{
    draw_bevelled(brush, points, count, INFINITY, colour);
}

void scenery_draw_flag(Brush brush, Colour colour)
{
    const Vec2 cloth[] = {{0, -2.9f}, {1.9f, -2.25f}, {0, -1.6f}};
    brush_line(brush, (Vec2){0, 0}, (Vec2){1.5f, 0.8f}, 0.26f, COLOUR_SHADOW);
    brush_disc(brush, (Vec2){0, 0}, 0.32f, 0xFF5A4630);
    brush_polygon(brush, cloth, 3, colour);
    brush_polyline(brush, cloth, 3, true, 0.09f, colour_lit(colour, -0.45f));
    brush_line(brush, (Vec2){0, 0}, (Vec2){0, -2.95f}, 0.2f, COLOUR_WOOL);
}

static void draw_posts(Brush brush, Vec2 from, Vec2 to, float radius, Colour colour)
{
    const float spacing_cm = 250;
    int gaps = (int)float_clamp(vec2_distance(from, to) / spacing_cm + 0.5f, 1, 8000);
    for (int i = 0; i <= gaps; i++) {
        Vec2 at = vec2_lerp(from, to, (float)i / (float)gaps);
        if (brush_reaches(brush, at, radius * 3)) {
            brush_line(brush_shifted(brush, radius, radius * 1.3f), at, at, radius * 2,
                       COLOUR_SHADOW);
            brush_disc(brush, at, radius, colour_lit(colour, -0.55f));
            brush_disc(brush_shifted(brush, -2, -3), at, radius * 0.72f, colour_lit(colour, 0.2f));
        }
    }
}

static void draw_fence(Brush brush, const Outline *fence, Colour colour)
{
    float width = float_max(float_max(fence->thickness, 26), 2.5f / brush.scale);
    const Vec2 *points = fence->points;
    brush_polyline(brush_shifted(brush, 22, 30), points, fence->count, false, width, COLOUR_SHADOW);
    brush_polyline(brush, points, fence->count, false, width, colour_lit(colour, -0.45f));
    brush_polyline(brush_shifted(brush, -2, -3), points, fence->count, false, width * 0.6f, colour);
    for (uint32_t i = 1; i < fence->count && brush.scale > 0.05f; i++) {
        draw_posts(brush, points[i - 1], points[i], width / 2 + 12, colour);
    }
}

void scenery_draw_outline(Brush brush, const Outline *outline, Colour colour)
{
    bool fence = outline->thickness > 0;
    if (colour == NO_COLOUR) {
        colour = fence ? COLOUR_WOOD : COLOUR_STONE;
    }
    if (!outline->solid) {
        if (!fence) {
            brush_polygon(brush, outline->points, outline->count, colour_faded(colour, 0.35f));
        }
        for (uint32_t i = fence ? 1 : 0; i < outline->count; i++) {
            brush_dashes(brush, outline->points[(i + outline->count - 1) % outline->count],
                         outline->points[i], 2 / brush.scale, 14 / brush.scale,
                         colour_lit(colour, 0.5f));
        }
    } else if (fence) {
        draw_fence(brush, outline, colour);
    } else {
        brush_polygon(brush_shifted(brush, 30, 40), outline->points, outline->count, COLOUR_SHADOW);
        draw_bevelled(brush, outline->points, outline->count, 70, colour);
    }
}

void scenery_draw_hurdle(Brush brush, const Outline *outline, Colour colour)
{
    Box box = {outline->points[0], outline->points[0]};
    for (uint32_t i = 1; i < outline->count; i++) {
        box = box_include(box, outline->points[i]);
    }
    box = box_grow(box, float_max(outline->thickness / 2, 20 - (box.max.y - box.min.y) / 2));

    brush_box(brush_shifted(brush, 18, 24), box, 12, COLOUR_SHADOW);
    const float shares[] = {0.1f, 0.9f};
    for (size_t i = 0; i < 2; i++) {
        float x = box.min.x + (box.max.x - box.min.x) * shares[i];
        brush_line(brush, (Vec2){x, box.min.y - 24}, (Vec2){x, box.max.y + 24}, 22,
                   colour_lit(COLOUR_WOOD, -0.4f));
    }
    brush_box(brush, box_grow(box, 5), 14, colour_lit(colour, -0.6f));
    brush_box(brush, box, 10, colour);
    float stripe = (box.max.x - box.min.x) / 7;
    for (int i = 1; i < 7; i += 2) {
        float x = box.min.x + stripe * (float)i;
        brush_box(brush, (Box){{x, box.min.y}, {x + stripe, box.max.y}}, 0, COLOUR_WOOL);
    }
}

static void fill_walls(Brush world, const WallChunk *const *chunks, uint32_t count, Colour colour)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < chunks[i]->solid_count; j++) {
            const Outline *solid = &chunks[i]->solids[j];
            if (solid->thickness == 0) {
                brush_trace(world, solid->points, solid->count);
            }
        }
    }
    canvas_fill(world.canvas, colour);
}

// A map's walls come in many abutting pieces. Each layer is filled as one path, which leaves no
// seams, and the top is shifted toward the sun so that the far sides show beneath it.
void scenery_draw_walls(Brush world, const WallChunk *const *chunks, uint32_t count)
{
    const Colour sandstone = 0xFFC9BFA8;
    fill_walls(brush_shifted(world, 34, 44), chunks, count, COLOUR_SHADOW);
    fill_walls(world, chunks, count, colour_lit(sandstone, -0.42f));
    fill_walls(brush_shifted(world, -10, -26), chunks, count, colour_lit(sandstone, 0.35f));
    fill_walls(brush_shifted(world, -4, -19), chunks, count, sandstone);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < chunks[i]->solid_count; j++) {
            if (chunks[i]->solids[j].thickness > 0) {
                draw_fence(world, &chunks[i]->solids[j], COLOUR_WOOD);
            }
        }
    }
}

static void draw_straw(Brush brush, Box area)
{
    const float cell_cm = 150;
    Box shown = brush_bounds(brush);
    Vec2 first = box_clamp(area, shown.min);
    Vec2 last = box_clamp(area, shown.max);
    for (int row = (int)floorf(first.y / cell_cm); (float)row * cell_cm < last.y; row++) {
        for (int column = (int)floorf(first.x / cell_cm); (float)column * cell_cm < last.x;
             column++) {
            Random random = random_stream((uint64_t)row, (uint64_t)column);
            Vec2 at = {((float)column + random_unit(&random)) * cell_cm, 0};
            at.y = ((float)row + random_unit(&random)) * cell_cm;
            Vec2 along = {random_between(&random, -45, 45), 0};
            along.y = random_between(&random, -30, 30);
            if (box_contains(box_grow(area, -50), at)) {
                brush_line(brush, at, vec2_add(at, along), 7,
                           random_below(&random, 2) ? 0x70FFF2C0 : 0x40907030);
            }
        }
    }
}

// Arrows drift in through the gate, so that a newcomer sees where the sheep should go.
static void draw_gate(Brush world, const PenFloor *pen, double now_s)
{
    Vec2 half = pen->area.half_size;
    Vec2 outward = vec2_rotate(gate_outward(pen->gate), pen->area.facing);
    Brush gate = brush_within(world, gate_middle(pen->area, pen->gate), outward, 1);
    float reach = pen->gate_width / 2;
    float depth = float_min(reach * 0.6f, float_min(half.x, half.y));
    brush_blurred_box(gate, (Box){{-depth, -reach * 0.85f}, {reach * 0.55f, reach * 0.85f}},
                      reach * 0.6f, reach * 0.5f, COLOUR_STRAW);

    float size = float_min(reach * 0.3f, 200);
    for (int i = 0; i < 3; i++) {
        float progress = (float)fmod(now_s * 0.25 + i / 3.0, 1);
        const Vec2 chevron[] = {{0, 0}, {0.7f, -1}, {1.15f, -1}, {0.45f, 0}, {1.15f, 1}, {0.7f, 1}};
        Vec2 at = {size * (2.6f - 4.2f * progress), 0};
        brush_polygon(brush_within(gate, at, (Vec2){1, 0}, size), chevron, 6,
                      colour_faded(COLOUR_WHITE, 2.6f * progress * (1 - progress)));
    }
}

void scenery_draw_pen(Brush world, const PenFloor *pen, double now_s)
{
    Vec2 centre = pen->area.centre;
    Brush turned = brush_within(world, centre, pen->area.facing, 1);
    Box floor = box_around((Vec2){0, 0}, pen->area.half_size);
    if (!box_overlaps(box_grow(floor, pen->gate_width), brush_bounds(turned))) {
        return;
    }
    brush_box(turned, floor, 30, COLOUR_STRAW);
    if (pen->gate != GATE_NONE) {
        draw_gate(world, pen, now_s);
    } else {
        brush_frame(turned, floor, 24, pen->colour);
    }
    if (world.scale > 0.08f) {
        draw_straw(turned, floor);
    }
    float size = float_min(floor.max.x - floor.min.x, floor.max.y - floor.min.y) * 0.12f;
    Colour paint = colour_faded(pen->colour, 0.55f);
    brush_ring(world, centre, size, size * 0.11f, paint);
    palette_badge(brush_within(world, centre, (Vec2){1, 0}, size * 0.52f), pen->team, paint);
}
