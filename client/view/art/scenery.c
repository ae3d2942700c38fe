#include "view/art/scenery.h"

#include "view/art/palette.h"

static const float NARROWEST_BARN_CM = 300;
// A fence's rail fills so much of its picture's height.
static const float RAIL_SHARE = 0.4f;
// Rails that would be shorter are drawn as a line.
static const float SHORTEST_RAIL_PX = 12;

static Box bounds_of(const Outline *outline)
{
    Box box = {outline->points[0], outline->points[0]};
    for (uint32_t i = 1; i < outline->count; i++) {
        box = box_include(box, outline->points[i]);
    }
    return box;
}

// A brush at the middle of a side, with its x axis along it.
static Brush along_side(Brush brush, Vec2 from, Vec2 to)
{
    return brush_within(brush, vec2_lerp(from, to, 0.5f),
                        vec2_direction_or(vec2_subtract(to, from), (Vec2){1, 0}), 1);
}

void scenery_trace(Brush own, const Outline *outline, float margin)
{
    const Vec2 *points = outline->points;
    bool is_line = outline->thickness > 0;
    float half = outline->thickness / 2 + margin;
    if (!is_line) {
        brush_trace(own, points, outline->count);
    }
    for (uint32_t i = 0; i < outline->count && half > 0; i++) {
        Vec2 next = points[(i + 1) % outline->count];
        brush_trace_disc(own, points[i], half);
        if (!is_line || i + 1 < outline->count) {
            brush_trace_box(
                along_side(own, points[i], next),
                box_around((Vec2){0, 0}, (Vec2){vec2_distance(points[i], next) / 2, half}));
        }
    }
}

static int count_pieces(const Outline *line, uint32_t side, float pitch)
{
    const float most_pieces = 400;
    float length = vec2_distance(line->points[side], line->points[side + 1]);
    return (int)float_clamp(length / pitch + 0.5f, 1, most_pieces);
}

// A whole number of times along each side.
static void draw_along(const Costume *costume, Brush own, const Outline *line, float pitch,
                       float height, Colour colour)
{
    for (uint32_t side = 0; side + 1 < line->count; side++) {
        Brush brush = along_side(own, line->points[side], line->points[side + 1]);
        int count = count_pieces(line, side, pitch);
        float length = vec2_distance(line->points[side], line->points[side + 1]) / (float)count;
        for (int i = 0; i < count; i++) {
            Vec2 at = {length * ((float)i + 0.5f - (float)count / 2), 0};
            costume_stretch(costume, brush, box_around(at, (Vec2){length / 2, height / 2}), 0,
                            colour);
        }
    }
}

static void draw_fence(const Gallery *gallery, Brush own, const Outline *line, Colour colour)
{
    const Costume *rail = &gallery->parts[PART_FENCE];
    colour = colour != NO_COLOUR ? colour : rail->colour;
    if (rail->size * own.scale < SHORTEST_RAIL_PX) {
        brush_polyline(own, line->points, line->count, false,
                       float_max(line->thickness, 2.5f / own.scale), colour_lit(colour, -0.3f));
        return;
    }
    float height = float_max(rail->size * costume_aspect(rail), line->thickness / RAIL_SHARE);
    draw_along(rail, own, line, rail->size, height, colour);
    for (uint32_t side = 0; side + 1 < line->count; side++) {
        int count = count_pieces(line, side, rail->size);
        for (int i = side > 0; i <= count; i++) {
            Vec2 at =
                vec2_lerp(line->points[side], line->points[side + 1], (float)i / (float)count);
            costume_draw(&gallery->parts[PART_POST], own, at, height, 0, colour);
        }
    }
}

static void draw_dashed(Brush own, const Outline *outline, Colour colour)
{
    bool is_line = outline->thickness > 0;
    colour = colour != NO_COLOUR ? colour : COLOUR_STONE;
    if (!is_line) {
        brush_polygon(own, outline->points, outline->count, colour_faded(colour, 0.35f));
    }
    for (uint32_t i = is_line ? 1 : 0; i < outline->count; i++) {
        brush_dashes(own, outline->points[(i + outline->count - 1) % outline->count],
                     outline->points[i], 2 / own.scale, 14 / own.scale, colour_lit(colour, 0.5f));
    }
}

// A barn's ridge runs the long way.
static void stretch_over(const Gallery *gallery, Look look, Brush own, const Outline *outline,
                         Colour colour)
{
    const Costume *costume = &gallery->looks[look];
    Box box = bounds_of(outline);
    Vec2 half = vec2_scale(vec2_subtract(box.max, box.min), costume->radii / 4);
    bool is_upended = look == LOOK_BARN && half.y > half.x;
    Brush brush = brush_within(own, vec2_lerp(box.min, box.max, 0.5f),
                               is_upended ? (Vec2){0, -1} : (Vec2){1, 0}, 1);
    half = is_upended ? (Vec2){half.y, half.x} : half;
    costume_stretch(costume, brush, box_around((Vec2){0, 0}, half), 0, colour);
}

static bool is_barn(const Outline *outline)
{
    Box bounds = bounds_of(outline);
    Vec2 size = vec2_subtract(bounds.max, bounds.min);
    return outline->count == 4 && float_min(size.x, size.y) >= NARROWEST_BARN_CM &&
           fabsf(polygon_area(outline->points, 4)) > 0.999f * size.x * size.y;
}

static bool is_circle(const Outline *outline)
{
    bool is_round = outline->count > 4;
    for (uint32_t i = 1; i < outline->count; i++) {
        is_round &= fabsf(vec2_length(outline->points[i]) - vec2_length(outline->points[0])) < 1;
    }
    return is_round;
}

// Stonework is a shadow, its sides and its top, each filled as one path so that pieces join. The
// top is shifted toward the sun, so that the far sides show beneath it.
typedef enum Course {
    COURSE_SHADOW,
    COURSE_SIDES,
    COURSE_TOP,
    COURSE_COUNT,
} Course;

static Brush course_brush(Brush own, Course course)
{
    static const Vec2 SHIFTS[COURSE_COUNT] = {{34, 44}, {0, 0}, {-5, -20}};
    return brush_shifted(own, SHIFTS[course].x, SHIFTS[course].y);
}

static void fill_course(const Gallery *gallery, Brush own, Course course, Colour colour)
{
    const Costume *wall = &gallery->parts[PART_WALL];
    colour = colour != NO_COLOUR ? colour : wall->colour;
    if (course == COURSE_TOP) {
        costume_fill(wall, own, colour);
    } else {
        canvas_fill(own.canvas, course == COURSE_SIDES ? colour_lit(colour, -0.5f) : COLOUR_SHADOW);
    }
}

void scenery_draw_plain(const Gallery *gallery, Brush own, const Outline *outline, Colour colour)
{
    if (!outline->solid) {
        draw_dashed(own, outline, colour);
    } else if (outline->thickness > 0) {
        draw_fence(gallery, own, outline, colour);
    } else if (is_barn(outline)) {
        stretch_over(gallery, LOOK_BARN, own, outline, colour);
    } else if (is_circle(outline)) {
        stretch_over(gallery, LOOK_ROCK, own, outline, colour);
    } else {
        for (Course course = 0; course < COURSE_COUNT; course++) {
            brush_trace(course_brush(own, course), outline->points, outline->count);
            fill_course(gallery, own, course, colour);
        }
    }
}

void scenery_draw_fitted(const Gallery *gallery, Brush own, const Outline *outline, Look look,
                         Colour colour)
{
    const Costume *costume = &gallery->looks[look];
    float aspect = costume_aspect(costume);
    if (!costume->image.bytes) {
        draw_dashed(own, outline, colour);
    } else if (outline->thickness > 0) {
        float pitch = costume->size > 0 ? costume->size : outline->thickness / aspect;
        draw_along(costume, own, outline, pitch, pitch * aspect, colour);
    } else {
        stretch_over(gallery, look, own, outline, colour);
    }
}

void scenery_draw_hurdle(const Gallery *gallery, Brush own, const Outline *outline, Colour colour)
{
    Box box = bounds_of(outline);
    costume_draw(&gallery->parts[PART_HURDLE], own, vec2_lerp(box.min, box.max, 0.5f),
                 box.max.x - box.min.x + outline->thickness, 0, colour);
}

void scenery_draw_walls(const Gallery *gallery, Brush world, const WallChunk *const *chunks,
                        uint32_t count)
{
    Box shown = box_grow(brush_bounds(world), 100);
    for (Course course = 0; course <= COURSE_COUNT && count > 0; course++) {
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = 0; j < chunks[i]->solid_count; j++) {
                const Outline *solid = &chunks[i]->solids[j];
                bool is_due = (solid->thickness > 0) == (course == COURSE_COUNT) &&
                              solid->count > 0 && box_overlaps(bounds_of(solid), shown);
                if (is_due && course == COURSE_COUNT) {
                    draw_fence(gallery, world, solid, NO_COLOUR);
                } else if (is_due) {
                    brush_trace(course_brush(world, course), solid->points, solid->count);
                }
            }
        }
        if (course < COURSE_COUNT) {
            fill_course(gallery, world, course, NO_COLOUR);
        }
    }
}

void scenery_draw_badge(const Gallery *gallery, Brush brush, uint32_t team, Colour colour)
{
    costume_draw(&gallery->parts[PART_BADGE], brush, (Vec2){0, 0}, 2.7f, team, colour);
}

// Arrows drift in through the gate, so that a newcomer sees where the sheep should go.
static void draw_gate(const Gallery *gallery, Brush world, const PenFloor *pen, double now_s)
{
    Vec2 outward = vec2_rotate(gate_outward(pen->gate), pen->area.facing);
    Brush gate = brush_within(world, gate_middle(pen->area, pen->gate), outward, 1);
    costume_draw(&gallery->parts[PART_GLOW], gate, (Vec2){0, 0}, pen->gate_width * 1.1f, 0,
                 COLOUR_STRAW);
    float size = float_min(pen->gate_width * 0.15f, 200);
    for (int i = 0; i < 3; i++) {
        float progress = (float)fmod(now_s * 0.25 + i / 3.0, 1);
        costume_draw(&gallery->parts[PART_ARROW], gate, (Vec2){size * (3.2f - 4.2f * progress), 0},
                     size * 1.3f, 0, colour_faded(COLOUR_WHITE, 2.6f * progress * (1 - progress)));
    }
}

void scenery_draw_pen(const Gallery *gallery, Brush world, const PenFloor *pen, double now_s)
{
    Vec2 centre = pen->area.centre;
    Brush turned = brush_within(world, centre, pen->area.facing, 1);
    Box floor = box_around((Vec2){0, 0}, pen->area.half_size);
    if (!box_overlaps(box_grow(floor, pen->gate_width), brush_bounds(turned))) {
        return;
    }
    brush_trace_box(turned, floor);
    costume_fill(&gallery->looks[LOOK_STRAW], turned, NO_COLOUR);
    if (pen->gate != GATE_NONE) {
        draw_gate(gallery, world, pen, now_s);
    } else {
        brush_frame(turned, floor, 24, pen->colour);
    }
    float size = float_min(floor.max.x - floor.min.x, floor.max.y - floor.min.y) * 0.12f;
    Colour paint = colour_faded(pen->colour, 0.55f);
    brush_ring(world, centre, size, size * 0.11f, paint);
    scenery_draw_badge(gallery, brush_within(world, centre, (Vec2){1, 0}, size * 0.52f), pen->team,
                       paint);
}
