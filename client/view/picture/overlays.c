#include "view/picture/overlays.h"

#include <stdio.h>

#include "base/memory.h"
#include "view/art/palette.h"

typedef struct Overlay {
    const Easel *easel;
    const Sight *sight;
    Vec2 focus;
    Colour colour;
    float line_cm; // the width of a thin line
} Overlay;

static void label(const Overlay *overlay, Vec2 position, float drop, const char *text)
{
    const Easel *easel = overlay->easel;
    TextStyle style = {.size = 12, .colour = overlay->colour, .align = ALIGN_CENTRE};
    Vec2 at = vec2_add(easel_to_screen(easel, position), (Vec2){0, drop});
    if (brush_reaches(easel->screen, at, 100)) {
        float half = font_measure(easel->font, easel->screen, style, text) / 2;
        brush_box(easel->screen, box_around(at, (Vec2){half + 5, 9}), 5, COLOUR_PANEL);
        font_draw(easel->font, easel->screen, at, style, text);
    }
}

static const Figure *nearest_member(const Sight *sight, Vec2 to)
{
    const Figure *nearest = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        float distance = vec2_distance_squared(figure->pose.position, to);
        if (figure_has(figure, COMPONENT_FLOCK) && distance < least) {
            nearest = figure;
            least = distance;
        }
    }
    return nearest;
}

// Groups are not replicated, so this counts the members of every group.
static void draw_neighbours(const Overlay *overlay)
{
    const Figure *member = nearest_member(overlay->sight, overlay->focus);
    if (!member) {
        return;
    }
    Brush world = overlay->easel->world;
    Vec2 at = member->pose.position;
    float radius = member->neighbour_radius;
    brush_disc(world, at, radius, colour_faded(overlay->colour, 0.15f));
    brush_ring(world, at, radius, overlay->line_cm, overlay->colour);

    uint32_t count = 0;
    for (uint32_t i = 0; i < overlay->sight->figures.count; i++) {
        const Figure *other = &overlay->sight->figures.items[i];
        if (other != member && figure_has(other, COMPONENT_FLOCK) &&
            vec2_distance(at, other->pose.position) <= radius) {
            brush_line(world, at, other->pose.position, overlay->line_cm * 0.7f, overlay->colour);
            count++;
        }
    }
    char text[64];
    snprintf(text, sizeof text, "%u within %.0f cm", count, radius);
    label(overlay, (Vec2){at.x, at.y + radius}, 0, text);
}

// Each arrow ends where its actor would be in a second.
static void draw_velocities(const Overlay *overlay)
{
    Brush world = overlay->easel->world;
    for (uint32_t i = 0; i < overlay->sight->figures.count; i++) {
        const Figure *figure = &overlay->sight->figures.items[i];
        Vec2 at = figure->pose.position;
        float speed = vec2_length(figure->velocity);
        if (speed > overlay->line_cm * 2 && brush_reaches(world, at, speed)) {
            brush_arrow(world, at, vec2_add(at, figure->velocity), overlay->line_cm,
                        overlay->colour);
        }
    }
}

static void draw_routes(const Overlay *overlay)
{
    const Sight *sight = overlay->sight;
    Brush world = overlay->easel->world;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        const Figure *target = sight_find(sight, figure->target);
        if (target) {
            brush_arrow(world, figure->pose.position, target->pose.position, overlay->line_cm,
                        overlay->colour);
        }
    }
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *point = &sight->figures.items[i];
        if (!figure_has(point, COMPONENT_CONTROL_POINT)) {
            continue;
        }
        brush_ring(world, point->pose.position, point->reach, overlay->line_cm, overlay->colour);
        char text[96];
        if (point->max_actors >= 0) {
            snprintf(text, sizeof text, "%.0f of %.0f", point->claims, point->max_actors);
        } else {
            snprintf(text, sizeof text, "%.0f", point->claims);
        }
        Vec2 below = {0, float_max(point->reach, 150)};
        label(overlay, vec2_add(point->pose.position, below), 12, text);
    }
}

// A vehicle brakes for what is within 45 degrees of straight ahead.
static void draw_cones(const Overlay *overlay)
{
    for (uint32_t i = 0; i < overlay->sight->figures.count; i++) {
        const Figure *figure = &overlay->sight->figures.items[i];
        const Pose *pose = &figure->pose;
        Brush world = overlay->easel->world;
        if (figure->sensor_range > 0 &&
            brush_reaches(world, pose->position, figure->sensor_range)) {
            brush_sector(world, pose->position, figure->sensor_range, figure->heading - 45,
                         figure->heading + 45,
                         colour_faded(pose->braking ? 0xFFFF4020 : overlay->colour, 0.25f));
        }
    }
}

static void draw_outlines(const Overlay *overlay)
{
    const Sight *sight = overlay->sight;
    Brush world = overlay->easel->world;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        const Outline *outline = &figure->outline;
        Brush brush = figure_outline_brush(figure, world);
        brush_polyline(brush, outline->points, outline->count, outline->thickness == 0,
                       overlay->line_cm, overlay->colour);
        for (uint32_t j = 0; j < outline->count; j++) {
            brush_disc(brush, outline->points[j], overlay->line_cm * 2, overlay->colour);
        }
    }
    for (uint32_t i = 0; i < sight->walls.count; i++) {
        const WallChunk *chunk = sight->walls.items[i];
        for (uint32_t j = 0; j < chunk->edge_count; j++) {
            brush_line(world, chunk->edges[j].a, chunk->edges[j].b, overlay->line_cm,
                       overlay->colour);
        }
    }
}

// A ring about the viewpoint for each cull distance that something in sight has.
static void draw_cull_distances(const Overlay *overlay)
{
    const Sight *sight = overlay->sight;
    float distances[8];
    size_t count = 0;
    for (uint32_t i = 0; i < sight->figures.count && count < COUNT_OF(distances); i++) {
        float distance = sight->figures.items[i].cull_distance;
        size_t seen = 0;
        while (seen < count && distances[seen] != distance) {
            seen++;
        }
        if (seen < count) {
            continue;
        }
        distances[count++] = distance;
        brush_ring(overlay->easel->world, sight->viewpoint, distance, overlay->line_cm,
                   overlay->colour);
        char text[64];
        snprintf(text, sizeof text, "cull %.0f cm", distance);
        label(overlay, vec2_add(sight->viewpoint, (Vec2){distance, 0}), 0, text);
    }
}

const char *const OVERLAY_NAMES[OVERLAY_COUNT + 1] = {
    "neighbours", "velocities", "routes", "cones", "outlines", "cull",
};

static const struct {
    void (*draw)(const Overlay *overlay);
    Colour colour;
} OVERLAYS[OVERLAY_COUNT] = {
    {draw_neighbours, 0xFF9BE3FF}, {draw_velocities, 0xFFFFF27A}, {draw_routes, 0xFFFFFFFF},
    {draw_cones, 0xFFCFEFFF},      {draw_outlines, 0xFFFF7AE0},   {draw_cull_distances, 0xFFFFC98A},
};

void overlays_draw(const Easel *easel, const Sight *sight, OverlaySet shown, Vec2 focus)
{
    Overlay overlay = {easel, sight, focus, .line_cm = 1.6f * easel_point_cm(easel)};
    Vec2 legend = {14, easel->size.y / 2 - OVERLAY_COUNT * 11};
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        if (shown >> i & 1) {
            overlay.colour = OVERLAYS[i].colour;
            OVERLAYS[i].draw(&overlay);
        }
    }
    if (shown == 0) {
        return;
    }
    Box panel = {legend, vec2_add(legend, (Vec2){120, OVERLAY_COUNT * 20 + 14})};
    brush_box(easel->screen, panel, 10, COLOUR_PANEL);
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        char text[32];
        snprintf(text, sizeof text, "%d  %s", i + 1, OVERLAY_NAMES[i]);
        TextStyle style = {.size = 13, .colour = shown >> i & 1 ? OVERLAYS[i].colour : 0x70FFFFFF};
        font_draw(easel->font, easel->screen, vec2_add(legend, (Vec2){12, 17 + 20 * (float)i}),
                  style, text);
    }
}
