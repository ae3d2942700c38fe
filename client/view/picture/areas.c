// A look whose largest area is smaller lies on top, so a bridge is over its river. All of one
// look's rims come before its surfaces, and surfaces that are alike are one path, so that they
// join.

#include "view/picture/areas.h"

#include "view/art/scenery.h"

static const float RIM_CM = 25;

static void trace_area(Brush world, const Figure *figure, float margin)
{
    if (figure->outline.count > 0) {
        scenery_trace(figure_outline_brush(figure, world), &figure->outline, margin);
    } else if (figure->trigger_half_size.x > 0) {
        brush_trace_box(brush_within(world, figure->pose.position, figure->pose.facing, 1),
                        box_grow(box_around((Vec2){0, 0}, figure->trigger_half_size), margin));
    } else {
        float radius = figure->trigger_radius > 0 ? figure->trigger_radius : figure->pose.radius;
        brush_trace_disc(world, figure->pose.position, radius + margin);
    }
}

static void fill_surface(const Gallery *gallery, Brush world, const Pose *pose)
{
    const Costume *costume = &gallery->looks[pose->look];
    Brush brush = costume->turns ? brush_within(world, pose->position, pose->facing, 1) : world;
    costume_fill(costume, brush, looks_colour(gallery, pose));
}

typedef ARRAY(const Figure *) Areas;

static void draw_look(const Gallery *gallery, Brush world, Areas areas, Look look)
{
    const Costume *costume = &gallery->looks[look];
    for (uint32_t i = 0; i < areas.count && costume->edge != NO_COLOUR; i++) {
        if (areas.items[i]->pose.look == look) {
            trace_area(world, areas.items[i], RIM_CM);
        }
    }
    canvas_fill(world.canvas, costume->edge);

    const Pose *traced = NULL;
    for (uint32_t i = 0; i < areas.count; i++) {
        const Pose *pose = &areas.items[i]->pose;
        if (pose->look != look) {
            continue;
        }
        if (traced &&
            (costume->turns || looks_tint(gallery, traced) != looks_tint(gallery, pose))) {
            fill_surface(gallery, world, traced);
        }
        trace_area(world, areas.items[i], 0);
        traced = pose;
    }
    if (traced) {
        fill_surface(gallery, world, traced);
    }
}

static int compare_areas(const void *a, const void *b)
{
    const Figure *left = *(const Figure *const *)a, *right = *(const Figure *const *)b;
    return left->extent != right->extent ? (left->extent < right->extent ? 1 : -1)
                                         : (left->id > right->id) - (left->id < right->id);
}

void areas_draw(const Gallery *gallery, Brush world, const Sight *sight)
{
    Areas areas = {0};
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (gallery->looks[figure->pose.look].is_flat &&
            brush_reaches(world, figure->pose.position, figure->extent + RIM_CM)) {
            ARRAY_PUSH(&areas, figure);
        }
    }
    if (areas.count > 1) {
        qsort(areas.items, areas.count, sizeof *areas.items, compare_areas);
    }
    bool is_drawn[LOOK_NUMBERS] = {0};
    for (uint32_t i = 0; i < areas.count; i++) {
        Look look = areas.items[i]->pose.look;
        if (!is_drawn[look]) {
            draw_look(gallery, world, areas, look);
        }
        is_drawn[look] = true;
    }
    ARRAY_FREE(&areas);
}
