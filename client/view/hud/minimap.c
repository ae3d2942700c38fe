#include "view/hud/minimap.h"

#include "base/hash.h"
#include "view/hud/panel.h"
#include "view/picture/areas.h"

static const float LONGEST_SIDE = 150;
// Of a larger world it shows the part around the camera.
static const float WIDEST_CM = 40000;
static const float MEMBER_RADIUS = 1.1f;
// Past so many members of flocks their dots fade, so that the map shows where they are thickest.
static const float MOST_OPAQUE_MEMBERS = 1500;

typedef struct Minimap {
    Box box; // on the screen
    Box world;
    Box shown; // of the world
    Brush brush;
    float point_cm;
    const Gallery *gallery;
    float member_opacity;
} Minimap;

// A rectangle after four cuts. However they round, each adds at most half as many corners again.
typedef struct Corners {
    Vec2 points[20];
    uint32_t count;
} Corners;

static Minimap lay_out(const Easel *easel, const Sight *sight)
{
    Vec2 world = sight->world_size;
    Vec2 half = {float_min(world.x, WIDEST_CM) / 2, float_min(world.y, WIDEST_CM) / 2};
    Box seen = brush_bounds(easel->world);
    Vec2 centre =
        box_clamp((Box){half, vec2_subtract(world, half)}, vec2_lerp(seen.min, seen.max, 0.5f));

    Minimap map = {.world = {{0, 0}, world},
                   .shown = box_around(centre, half),
                   .point_cm = 2 * float_max(half.x, half.y) / LONGEST_SIDE,
                   .gallery = easel->gallery};
    map.box.max = vec2_subtract(easel->size, (Vec2){PANEL_MARGIN + 6, PANEL_MARGIN + 6});
    map.box.min = vec2_add_scaled(map.box.max, half, -2 / map.point_cm);
    Vec2 origin = vec2_add_scaled(map.box.min, map.shown.min, -1 / map.point_cm);
    map.brush = brush_within(easel->screen, origin, (Vec2){1, 0}, 1 / map.point_cm);
    return map;
}

static Box clipped(const Minimap *map, Box box)
{
    return (Box){box_clamp(map->shown, box.min), box_clamp(map->shown, box.max)};
}

// Outlines are not clipped, so one that would spill over the map's frame is left out.
static bool fits(const Minimap *map, Box box)
{
    Box allowed = box_grow(map->shown, 5 * map->point_cm);
    box = (Box){box_clamp(map->world, box.min), box_clamp(map->world, box.max)};
    return box_contains(allowed, box.min) && box_contains(allowed, box.max);
}

static void draw_outline(const Minimap *map, Brush brush, const Outline *outline, Colour colour)
{
    if (outline->thickness > 0) {
        brush_polyline(brush, outline->points, outline->count, false, map->point_cm * 1.3f, colour);
    } else {
        brush_polygon(brush, outline->points, outline->count, colour);
    }
}

static void draw_walls(const Minimap *map, const Sight *sight)
{
    for (uint32_t i = 0; i < sight->walls.count; i++) {
        const WallChunk *chunk = sight->walls.items[i];
        if (!fits(map, chunk->bounds)) {
            continue;
        }
        for (uint32_t j = 0; j < chunk->solid_count; j++) {
            if (chunk->solids[j].thickness == 0) {
                brush_trace(map->brush, chunk->solids[j].points, chunk->solids[j].count);
            }
        }
    }
    canvas_fill(map->brush.canvas, 0xFFB9B19C);
}

// One step of Sutherland and Hodgman's clipping: keeps what is at most `limit` along `normal`.
static void cut_corners(Corners *corners, Vec2 normal, float limit)
{
    Corners kept = {0};
    for (uint32_t i = 0; i < corners->count; i++) {
        Vec2 a = corners->points[i], b = corners->points[(i + 1) % corners->count];
        float a_over = vec2_dot(a, normal) - limit, b_over = vec2_dot(b, normal) - limit;
        if (a_over <= 0) {
            kept.points[kept.count++] = a;
        }
        if ((a_over <= 0) != (b_over <= 0)) {
            kept.points[kept.count++] = vec2_lerp(a, b, a_over / (a_over - b_over));
        }
    }
    *corners = kept;
}

static void draw_floor(const Minimap *map, OrientedBox floor, Colour colour)
{
    Vec2 half = floor.half_size;
    Corners corners = {{half, {-half.x, half.y}, {-half.x, -half.y}, {half.x, -half.y}}, 4};
    for (uint32_t i = 0; i < corners.count; i++) {
        corners.points[i] = oriented_box_to_world(floor, corners.points[i]);
    }
    cut_corners(&corners, (Vec2){1, 0}, map->shown.max.x);
    cut_corners(&corners, (Vec2){0, 1}, map->shown.max.y);
    cut_corners(&corners, (Vec2){-1, 0}, -map->shown.min.x);
    cut_corners(&corners, (Vec2){0, -1}, -map->shown.min.y);
    if (corners.count > 2) {
        brush_polygon(map->brush, corners.points, corners.count, colour);
    }
}

static void paint_tiles(Brush world, void *context)
{
    const Gallery *gallery = ((const Minimap *)context)->gallery;
    brush_trace_box(world, box_grow(brush_bounds(world), 2 / world.scale));
    canvas_fill(world.canvas,
                gallery->ground != NO_COLOUR ? colour_lit(gallery->ground, -0.3f) : 0xFF41693C);
    if (gallery->map.backdrop) {
        brush_trace_box(world, box_grow(brush_bounds(world), 2 / world.scale));
        canvas_fill(world.canvas, gallery->map.backdrop->background);
    }
    tile_map_draw(&gallery->map, world, false);
    tile_map_draw(&gallery->map, world, true);
}

// A map's tiles and the flat areas. They are painted on a canvas of their own, which clips them.
static void draw_ground(Minimap *map, const Sight *sight, FieldCache *cache)
{
    Vec2 corner = brush_to_pixels(map->brush, map->shown.min);
    Vec2 size = vec2_subtract(brush_to_pixels(map->brush, map->shown.max), corner);
    if (!(size.x >= 1 && size.y >= 1)) {
        return;
    }
    canvas_resize(&cache->minimap_ground, (int)size.x, (int)size.y);
    Vec2 origin = vec2_subtract(map->brush.origin, corner);
    Brush world = {
        &cache->minimap_ground, {roundf(origin.x), roundf(origin.y)}, {1, 0}, map->brush.scale};
    uint64_t version = hash_combine(map->gallery->map.version, map->gallery->ground);
    mosaic_draw(&cache->minimap_tiles, world, version, paint_tiles, map);
    areas_draw(map->gallery, world, sight);
    canvas_overlay(map->brush.canvas, world.canvas, (int)roundf(corner.x), (int)roundf(corner.y));
}

static void draw_fixture(const Minimap *map, const Sight *sight, const Figure *figure)
{
    const WireTileLook *tile = map->gallery->map.looks[figure->pose.look];
    bool is_in_ground =
        map->gallery->looks[figure->pose.look].is_flat || (tile && tile->stamp == 0);
    Colour colour = COLOUR_STONE;
    if (figure_has(figure, COMPONENT_PEN) &&
        oriented_box_overlaps(figure_floor(figure), map->shown)) {
        colour = palette_team(&sight->standing, figure_team(figure));
        draw_floor(map, figure_floor(figure), colour_faded(colour, 0.75f));
        colour = COLOUR_STRAW;
    }
    if (figure->outline.count > 0 && !is_in_ground &&
        fits(map, box_around(figure->pose.position, (Vec2){figure->extent, figure->extent}))) {
        draw_outline(map, figure_outline_brush(figure, map->brush), &figure->outline, colour);
    }
}

static void draw_dot(const Minimap *map, const Sight *sight, const Figure *figure)
{
    Vec2 at = figure->pose.position;
    if (!box_contains(map->shown, at)) {
        return;
    }
    if (figure_has(figure, COMPONENT_HERDER)) {
        float radius = (figure->id == sight->herder ? 4.0f : 2.6f) * map->point_cm;
        brush_disc(map->brush, at, radius + 1.2f * map->point_cm, COLOUR_WHITE);
        brush_disc(map->brush, at, radius, figure->pose.colour);
    } else if (figure->components & BODY_COMPONENTS) {
        bool is_member = figure_has(figure, COMPONENT_FLOCK);
        brush_disc(map->brush, at, (is_member ? MEMBER_RADIUS : 2) * map->point_cm,
                   colour_faded(looks_colour(map->gallery, &figure->pose),
                                is_member ? map->member_opacity : 1));
    } else if (figure_has(figure, COMPONENT_CONTROL_POINT)) {
        brush_disc(map->brush, at, map->point_cm, COLOUR_ACCENT);
    }
}

static float member_opacity(const Minimap *map, const Sight *sight)
{
    float count = 0;
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        if (figure_has(figure, COMPONENT_FLOCK) &&
            box_contains(map->shown, figure->pose.position)) {
            count++;
        }
    }
    return MOST_OPAQUE_MEMBERS / float_max(count, MOST_OPAQUE_MEMBERS);
}

void minimap_draw(const Easel *easel, const Sight *sight, FieldCache *cache)
{
    Minimap map = lay_out(easel, sight);
    map.member_opacity = member_opacity(&map, sight);
    panel_draw(easel, box_grow(map.box, 6));
    draw_ground(&map, sight, cache);
    if (!easel->gallery->map.shows_walls) {
        draw_walls(&map, sight);
    }
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        draw_fixture(&map, sight, &sight->figures.items[i]);
    }
    for (int herders = 0; herders < 2; herders++) {
        for (uint32_t i = 0; i < sight->figures.count; i++) {
            if (figure_has(&sight->figures.items[i], COMPONENT_HERDER) == herders) {
                draw_dot(&map, sight, &sight->figures.items[i]);
            }
        }
    }
    brush_frame(map.brush, clipped(&map, brush_bounds(easel->world)), map.point_cm, 0x90FFFFFF);
}

void minimap_draw_compass(const Easel *easel, const Sight *sight)
{
    const Figure *herder = sight_find(sight, sight->herder);
    const Figure *pen = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; herder && i < sight->figures.count; i++) {
        const Figure *figure = &sight->figures.items[i];
        float distance = vec2_distance(figure->pose.position, herder->pose.position);
        if (figure_has(figure, COMPONENT_PEN) && figure->team == herder->team && distance < least) {
            pen = figure;
            least = distance;
        }
    }
    if (!pen || oriented_box_overlaps(figure_floor(pen), brush_bounds(easel->world))) {
        return;
    }
    Vec2 way = vec2_scale(vec2_subtract(pen->pose.position, herder->pose.position), 1 / least);
    Vec2 middle = vec2_scale(easel->size, 0.5f);
    Vec2 at = {middle.x + way.x * (middle.x - 90), middle.y + way.y * (middle.y - 110)};
    const Vec2 tip[] = {{34, 0}, {23, 8}, {23, -8}};
    brush_polygon(brush_within(easel->screen, at, way, 1), tip, 3, COLOUR_PANEL);
    brush_disc(easel->screen, at, 20, COLOUR_PANEL);
    panel_print(easel, at, (TextStyle){.size = 12, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE},
                "pen");
}

bool minimap_locate(const Easel *easel, const Sight *sight, Vec2 pixel, Vec2 *position)
{
    Minimap map = lay_out(easel, sight);
    *position = brush_from_pixels(map.brush, pixel);
    return box_contains(map.shown, *position);
}
