#include "view/art/terrain.h"

#include "base/memory.h"
#include "view/art/palette.h"

static const float EDGE_WALL_CM = 70;

static Box all_shown(Brush world)
{
    return box_grow(brush_bounds(world), 4 / world.scale);
}

void terrain_draw_ground(const Gallery *gallery, Brush world, float point_cm)
{
    Box shown = all_shown(world);
    Colour background = gallery->map.backdrop ? gallery->map.backdrop->background : NO_COLOUR;
    brush_trace_box(world, shown);
    canvas_fill(world.canvas, gallery->ground != NO_COLOUR ? gallery->ground : COLOUR_GRASS);
    if (gallery->ground == NO_COLOUR && background >> 24 < 0xFF) {
        brush_trace_box(world, shown);
        costume_fill(&gallery->parts[PART_MEADOW], world, NO_COLOUR);
        if (point_cm < 16) {
            brush_trace_box(world, shown);
            costume_fill(&gallery->parts[PART_GRASS], world,
                         colour_faded(COLOUR_WHITE, 16 / point_cm - 1));
        }
    }
    if (background != NO_COLOUR) {
        brush_trace_box(world, shown);
        canvas_fill(world.canvas, background);
    }
}

// What lies in one box and outside another.
static void trace_around(Brush world, Box outer, Box inner)
{
    inner = (Box){box_clamp(outer, inner.min), box_clamp(outer, inner.max)};
    const Box sides[] = {
        {outer.min, {outer.max.x, inner.min.y}},
        {{outer.min.x, inner.max.y}, outer.max},
        {{outer.min.x, inner.min.y}, {inner.min.x, inner.max.y}},
        {{inner.max.x, inner.min.y}, {outer.max.x, inner.max.y}},
    };
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        brush_trace_box(world, sides[i]);
    }
}

void terrain_trace_outside(Brush world, Vec2 world_size)
{
    trace_around(world, all_shown(world), (Box){{0, 0}, world_size});
}

void terrain_draw_woods(const Gallery *gallery, Brush world, Vec2 world_size)
{
    Box shown = all_shown(world), field = {{0, 0}, world_size};
    Box unshaded = box_grow(field, -EDGE_WALL_CM);
    if (box_contains(unshaded, shown.min) && box_contains(unshaded, shown.max)) {
        return;
    }
    terrain_trace_outside(world, world_size);
    if (gallery->ground != NO_COLOUR) {
        canvas_fill(world.canvas, colour_lit(gallery->ground, -0.55f));
        return;
    }
    costume_fill(&gallery->parts[PART_WOODS], world, NO_COLOUR);
    const Costume *wall = &gallery->parts[PART_WALL];
    trace_around(brush_shifted(world, 30, 30), box_grow(field, EDGE_WALL_CM), field);
    canvas_fill(world.canvas, COLOUR_SHADOW);
    trace_around(world, box_grow(field, EDGE_WALL_CM), field);
    canvas_fill(world.canvas, wall->edge);
    trace_around(world, box_grow(field, EDGE_WALL_CM - 9), box_grow(field, 9));
    costume_fill(wall, world, NO_COLOUR);
}
