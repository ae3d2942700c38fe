#include "view/picture/field.h"

#include "base/hash.h"
#include "geometry/trig.h"
#include "model/gate.h"
#include "view/art/palette.h"
#include "view/art/scenery.h"
#include "view/art/terrain.h"
#include "view/picture/areas.h"
#include "view/picture/night.h"

typedef void DrawLayer(const Easel *easel, const Sight *sight, const Figure *figure);

// Room for a label or a fence's posts, beyond a figure's extent and its picture.
static const float OVERHANG_CM = 300;
// The patch under a herder.
static const float PATCH_RADII = 3.2f;

// Components that only mark a place, and are not drawn unless the scene gives them a look.
static bool is_only_a_place(const Figure *figure)
{
    const ComponentSet places = COMPONENT_BIT(COMPONENT_PEN) | COMPONENT_BIT(COMPONENT_SPAWNER) |
                                COMPONENT_BIT(COMPONENT_PLAYER_START);
    bool plain = figure->pose.look == LOOK_MARKER || figure->pose.look == LOOK_BALL;
    return plain && figure->components & places && !(figure->components & BODY_COMPONENTS);
}

static bool is_drawn_as_look(const Figure *figure)
{
    bool is_outline = figure->outline.count > 0 && !(figure->components & BODY_COMPONENTS);
    return !is_outline && !is_only_a_place(figure) &&
           !(figure_has(figure, COMPONENT_CONTROL_POINT) && figure->pose.look == LOOK_MARKER);
}

// From afar, anything but a member of a flock is drawn larger than life, so that it can be made
// out.
static Pose legible_pose(const Easel *easel, const Figure *figure)
{
    const float least_radius_points = 5.5f;
    Pose pose = figure->pose;
    if (!figure_has(figure, COMPONENT_FLOCK) && pose.look != LOOK_ROCK) {
        pose.radius = float_max(pose.radius, least_radius_points * easel_point_cm(easel));
    }
    return pose;
}

static const WireTileLook *tile_of(const Easel *easel, const Figure *figure)
{
    return easel->gallery->map.looks[figure->pose.look];
}

static void draw_look(const Easel *easel, const Figure *figure)
{
    const WireTileLook *tile = tile_of(easel, figure);
    Pose pose = legible_pose(easel, figure);
    if (tile) {
        Brush own = brush_within(easel->world, pose.position, trig_direction(figure->heading), 1);
        tile_map_draw_look(&easel->gallery->map, own, tile);
    } else if (!easel->gallery->looks[pose.look].is_flat) {
        looks_draw(easel->gallery, easel->world, &pose);
    }
}

static void draw_floor(const Easel *easel, const Sight *sight, const Figure *figure)
{
    if (figure_has(figure, COMPONENT_PEN)) {
        PenFloor pen = {figure_floor(figure), gate_named(figure->gate), figure->gate_width,
                        figure_team(figure), palette_team(&sight->standing, figure_team(figure))};
        scenery_draw_pen(easel->gallery, easel->world, &pen, easel->now_s);
    }
}

// A patch of bare earth with a flag, and a seat for each actor that it has room for.
static void draw_control_point(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (!figure_has(figure, COMPONENT_CONTROL_POINT)) {
        return;
    }
    Brush brush = brush_within(easel->world, figure->pose.position, (Vec2){1, 0}, 1);
    float radius = float_max(figure->reach, 110);
    bool full = figure->max_actors >= 0 && figure->claims >= figure->max_actors;
    brush_disc(brush, (Vec2){0, 0}, radius, colour_faded(COLOUR_STRAW, 0.55f));
    brush_ring(brush, (Vec2){0, 0}, radius, 12, full ? COLOUR_WHITE : 0x70FFFFFF);

    int seats = (int)float_clamp(figure->max_actors, 0, 12);
    for (int i = 0; i < seats; i++) {
        Vec2 at = vec2_scale(trig_direction(90 + 360 * (float)i / (float)seats), radius);
        brush_disc(brush, at, 32, COLOUR_WHITE);
        brush_disc(brush, at, 22, (float)i < figure->claims ? COLOUR_INK : COLOUR_STRAW);
    }
    if (figure->pose.look == LOOK_MARKER) {
        draw_look(easel, figure);
    }
}

// Herders stand on a patch of their team's colour, whatever their look.
static void draw_underfoot(const Easel *easel, const Sight *sight, const Figure *figure)
{
    if (figure_has(figure, COMPONENT_HERDER)) {
        Pose pose = legible_pose(easel, figure);
        pose.colour = palette_team(&sight->standing, figure_team(figure));
        float radius = pose.radius * PATCH_RADII;
        bool own = figure->id == sight->herder;
        brush_disc(easel->world, pose.position, radius, colour_faded(pose.colour, 0.28f));
        brush_ring(easel->world, pose.position, radius, (own ? 2.5f : 1.5f) * easel_point_cm(easel),
                   own ? COLOUR_WHITE : pose.colour);
    }
}

static void draw_outline(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (figure->outline.count == 0 || figure->components & BODY_COMPONENTS) {
        return;
    }
    const Gallery *gallery = easel->gallery;
    const Outline *outline = &figure->outline;
    const Pose *pose = &figure->pose;
    const Costume *costume = &gallery->looks[pose->look];
    Brush own = figure_outline_brush(figure, easel->world);
    bool is_plain = (pose->look == LOOK_ROCK || pose->look == LOOK_MARKER) &&
                    costume->image.id == gallery->built_in[pose->look].image.id;
    bool has_size = costume->size > 0 && costume->image.bytes && outline->thickness == 0;
    if (figure->placed) {
        scenery_draw_hurdle(gallery, own, outline, pose->colour);
    } else if (tile_of(easel, figure) || costume->is_flat || has_size) {
        draw_look(easel, figure);
    } else if (is_plain || figure_has(figure, COMPONENT_PEN)) {
        scenery_draw_plain(gallery, own, outline, pose->colour);
    } else {
        scenery_draw_fitted(gallery, own, outline, pose->look, looks_tint(gallery, pose));
    }
}

static void draw_loose(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (!(figure->components & BODY_COMPONENTS) && !figure->rides && is_drawn_as_look(figure)) {
        draw_look(easel, figure);
    }
}

static void draw_body(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (figure->components & BODY_COMPONENTS && !figure_has(figure, COMPONENT_HERDER)) {
        draw_look(easel, figure);
    }
}

static void draw_rider(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (!(figure->components & BODY_COMPONENTS) && figure->rides && is_drawn_as_look(figure)) {
        draw_look(easel, figure);
    }
}

static void draw_herder(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (figure_has(figure, COMPONENT_HERDER)) {
        draw_look(easel, figure);
    }
}

static void draw_name(const Easel *easel, const Sight *sight, const Figure *figure)
{
    if (!figure->name) {
        return;
    }
    const Pose *pose = &figure->pose;
    TextStyle style = {.size = 12,
                       .colour = palette_text_on(pose->colour),
                       .bold = figure->id == sight->herder,
                       .max_width = 130};
    float badge_width = sight->standing.team_count > 1 ? 13 : 0;
    float half = (font_measure(easel->font, easel->screen, style, figure->name) + badge_width) / 2;

    Vec2 at = easel_to_screen(easel, pose->position);
    float point_cm = easel_point_cm(easel);
    float lift = legible_pose(easel, figure).radius * PATCH_RADII / point_cm + 14;
    Vec2 half_cm = vec2_scale((Vec2){half + 7, 12}, point_cm);
    at.y += sight_puts_name_below(sight, pose->position, lift * point_cm, half_cm) ? lift : -lift;
    brush_box(easel->screen, box_around(at, (Vec2){half + 7, 9}), 9,
              colour_faded(pose->colour, 0.92f));
    if (badge_width > 0) {
        Brush badge = brush_within(easel->screen, (Vec2){at.x - half + 4, at.y}, (Vec2){1, 0}, 4);
        scenery_draw_badge(easel->gallery, badge, figure_team(figure), style.colour);
    }
    font_draw(easel->font, easel->screen, (Vec2){at.x - half + badge_width, at.y}, style,
              figure->name);
}

// Above a herder's name, and otherwise just above the figure.
static void draw_label(const Easel *easel, const Sight *sight, const Figure *figure)
{
    (void)sight;
    if (!figure->label || !figure->label[0]) {
        return;
    }
    TextStyle style = {.size = 12, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE, .max_width = 260};
    float half = font_measure(easel->font, easel->screen, style, figure->label) / 2;
    float radius = legible_pose(easel, figure).radius / easel_point_cm(easel);
    Vec2 at = easel_to_screen(easel, figure->pose.position);
    at.y -= figure->name ? radius * PATCH_RADII + 34 : radius * 1.4f + 14;
    brush_box(easel->screen, box_around(at, (Vec2){half + 7, 9}), 9, COLOUR_PANEL);
    font_draw(easel->font, easel->screen, at, style, figure->label);
}

// No part of its picture is further from it.
static float picture_reach(const Easel *easel, const Figure *figure)
{
    const Costume *costume = &easel->gallery->looks[figure->pose.look];
    float width = costume->size > 0 ? costume->size : costume->radii * figure->extent;
    return tile_of(easel, figure) ? INFINITY : width * (1 + costume_aspect(costume)) / 2;
}

static void draw_layer(const Easel *easel, const Sight *sight, DrawLayer *draw)
{
    Box shown = box_grow(brush_bounds(easel->world), OVERHANG_CM);
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        float reach = float_max(figure->extent * 3, picture_reach(easel, figure)) + figure->reach +
                      figure->half_width + figure->half_height;
        if (box_contains(box_grow(shown, reach), figure->pose.position)) {
            draw(easel, sight, figure);
        }
    }
}

typedef struct Stage {
    const Easel *easel;
    Vec2 world_size;
} Stage;

static void paint_ground(Brush world, void *context)
{
    const Stage *stage = context;
    const Easel *easel = stage->easel;
    terrain_draw_ground(easel->gallery, world, easel_point_cm(easel));
    tile_map_draw(&easel->gallery->map, world, false);
    if (stage->world_size.x > 0) {
        terrain_draw_woods(easel->gallery, world, stage->world_size);
    }
}

static void clear_run(Canvas *canvas, int y, Span columns, float coverage, const void *context)
{
    (void)context;
    for (int x = columns.first; x < columns.end && coverage > 0.5f; x++) {
        canvas->pixels[(size_t)y * canvas->width + x] = 0;
    }
}

// The map's layers that are above the actors. Nothing is drawn over them to hide what lies outside.
static void paint_canopy(Brush world, void *context)
{
    const Stage *stage = context;
    tile_map_draw(&stage->easel->gallery->map, world, true);
    terrain_trace_outside(world, stage->world_size);
    canvas_fill_runs(world.canvas, clear_run, NULL);
}

void field_draw(const Easel *easel, const Sight *sight, const Traces *traces, FieldCache *cache)
{
    const Gallery *gallery = easel->gallery;
    Stage stage = {easel, sight->world_size};
    const float sizes[] = {sight->world_size.x, sight->world_size.y, easel->screen.scale};
    uint64_t version =
        hash_bytes(hash_combine(gallery->map.version, gallery->ground), sizes, sizeof sizes);
    mosaic_draw(&cache->ground, easel->world, version, paint_ground, &stage);
    if (!sight_has_world(sight)) {
        return;
    }
    if (gallery->wears_tracks) {
        traces_draw_tracks(traces, easel->world);
    }
    areas_draw(gallery, easel->world, sight);
    draw_layer(easel, sight, draw_floor);
    draw_layer(easel, sight, draw_control_point);
    draw_layer(easel, sight, draw_underfoot);
    if (!gallery->map.shows_walls) {
        scenery_draw_walls(gallery, easel->world, sight->walls.items, sight->walls.count);
    }
    draw_layer(easel, sight, draw_outline);
    draw_layer(easel, sight, draw_loose);
    draw_layer(easel, sight, draw_body);
    draw_layer(easel, sight, draw_rider);
    draw_layer(easel, sight, draw_herder);
    if (gallery->map.has_layers_above) {
        mosaic_draw(&cache->canopy, easel->world, version, paint_canopy, &stage);
    }
    night_draw(gallery, easel->world, sight, &cache->lights);
    traces_draw_flourishes(traces, easel->world);
    draw_layer(easel, sight, draw_label);
    draw_layer(easel, sight, draw_name);
}

void field_cache_free(FieldCache *cache)
{
    mosaic_free(&cache->ground);
    mosaic_free(&cache->canopy);
    mosaic_free(&cache->minimap_tiles);
    canvas_free(&cache->lights);
    canvas_free(&cache->minimap_ground);
}
