// The geometry of Tiled's objects and tiles. Every shape is drawn in a frame of its own; alignment,
// flips, rotation, layers' offsets and the scale of the world are transforms, applied in that
// order.

#include <math.h>
#include <string.h>

#include "geometry/trig.h"
#include "scene/keys/values.h"
#include "scene/maps/tiled.h"
#include "scene/polygon.h"

enum {
    ELLIPSE_SIDES = 16,
    FENCE_THICKNESS_CM = 20,
};

Transform transform_shift(double x, double y)
{
    return (Transform){1, 0, x, 0, 1, y};
}

Transform transform_scale(double x, double y)
{
    return (Transform){x, 0, 0, 0, y, 0};
}

Transform transform_turn(double degrees)
{
    Vec2 direction = trig_direction((float)fmod(degrees, 360));
    return (Transform){direction.x, -direction.y, 0, direction.y, direction.x, 0};
}

Transform transform_then(Transform first, Transform second)
{
    Transform a = first, b = second;
    return (Transform){
        b.xx * a.xx + b.xy * a.yx, b.xx * a.xy + b.xy * a.yy, b.xx * a.dx + b.xy * a.dy + b.dx,
        b.yx * a.xx + b.yy * a.yx, b.yx * a.xy + b.yy * a.yy, b.yx * a.dx + b.yy * a.dy + b.dy,
    };
}

// Anything that is past the limits stays past them, and stays a float.
static float narrow(double value)
{
    return (float)fmax(-1e12, fmin(value, 1e12));
}

Vec2 transform_apply(Transform transform, double x, double y)
{
    return (Vec2){narrow(transform.xx * x + transform.xy * y + transform.dx),
                  narrow(transform.yx * x + transform.yy * y + transform.dy)};
}

const Node *object_get(const Object *object, const char *key)
{
    const Node *own = node_get(object->node, key);
    return own ? own : node_get(object->template, key);
}

static double object_number(Tiled *tiled, const Object *object, const char *key, double fallback)
{
    return tiled_number(tiled, object->node, key,
                        tiled_number(tiled, object->template, key, fallback));
}

// XML has them as text: "0,0 10,5".
static bool parse_points(const char *text, Vec2 *points, uint32_t *count)
{
    while (*(text += strspn(text, " \t\r\n")) && *count <= LIMIT_OBSTACLE_CORNERS) {
        char pair[80] = "";
        size_t size = strcspn(text, " \t\r\n");
        memcpy(pair, text, size < sizeof pair ? size : 0);
        char *comma = strchr(pair, ',');
        if (!comma) {
            return false;
        }
        *comma = '\0';
        double x, y;
        if (!parse_number(pair, &x) || !parse_number(comma + 1, &y)) {
            return false;
        }
        points[(*count)++] = (Vec2){narrow(x), narrow(y)};
        text += size;
    }
    return true;
}

// Reads at most one past the limit, which matters only if the object is used.
static PointList read_points(Tiled *tiled, const Node *node)
{
    Vec2 points[LIMIT_OBSTACLE_CORNERS + 1];
    uint32_t count = 0;
    if (node->type == NODE_SCALAR && !parse_points(node->text, points, &count)) {
        refuse_value(tiled->map->binder, "points", node, "pairs of numbers, as in \"0,0 16.5,0\"");
    }
    for (; count < node->count && count <= LIMIT_OBSTACLE_CORNERS; count++) {
        points[count] = (Vec2){(float)tiled_number(tiled, node->items[count], "x", 0),
                               (float)tiled_number(tiled, node->items[count], "y", 0)};
    }
    return (PointList){arena_copy(&tiled->scratch, points, count * sizeof *points), count};
}

// A circle, cut in two across the longer side and drawn apart.
static PointList capsule_points(Arena *arena, Vec2 half)
{
    float radius = float_min(half.x, half.y);
    Vec2 axis = half.x >= half.y ? (Vec2){1, 0} : (Vec2){0, 1};
    Vec2 *points = ARENA_NEW(arena, Vec2, ELLIPSE_SIDES + 2);
    for (int i = 0; i < ELLIPSE_SIDES + 2; i++) {
        bool is_far = i > ELLIPSE_SIDES / 2;
        Vec2 direction = trig_direction(360.0f * (float)(i - is_far) / ELLIPSE_SIDES - 90);
        float reach = (float_max(half.x, half.y) - radius) * (is_far ? -1.0f : 1.0f);
        points[i] = vec2_add_scaled(vec2_scale(vec2_rotate(direction, axis), radius), axis, reach);
    }
    return (PointList){points, ELLIPSE_SIDES + 2};
}

static void read_figure(Tiled *tiled, Object *object)
{
    const Node *polygon = object_get(object, "polygon"), *line = object_get(object, "polyline");
    if (polygon || line) {
        object->figure = polygon ? FIGURE_POLYGON : FIGURE_LINE;
        object->points = read_points(tiled, polygon ? polygon : line);
        object->width = object->height = 0;
        return;
    }
    if (object->width <= 0 || object->height <= 0 || tiled_is_true(object_get(object, "point")) ||
        object_get(object, "text")) {
        return;
    }
    Vec2 half = {(float)(object->width / 2), (float)(object->height / 2)};
    bool is_ellipse = tiled_is_true(object_get(object, "ellipse"));
    bool is_capsule = tiled_is_true(object_get(object, "capsule"));
    PointList centred = is_ellipse   ? polygon_ellipse(&tiled->scratch, half, ELLIPSE_SIDES)
                        : is_capsule ? capsule_points(&tiled->scratch, half)
                                     : polygon_rectangle(&tiled->scratch, half);
    Vec2 *points = ARENA_NEW(&tiled->scratch, Vec2, centred.count);
    for (uint32_t i = 0; i < centred.count; i++) {
        points[i] = vec2_add(centred.items[i], half);
    }
    object->figure = is_ellipse ? FIGURE_ELLIPSE : is_capsule ? FIGURE_POLYGON : FIGURE_RECTANGLE;
    object->points = (PointList){points, centred.count};
}

// Moves a tile object's box so that the spot that it is placed by is the origin.
static Transform align_tile(const Object *object)
{
    const Tileset *tileset = object->tile.tileset;
    const char *word = tileset ? tiled_text(tileset->node, "objectalignment") : "";
    word = !word[0] || strcmp(word, "unspecified") == 0 ? "bottomleft" : word;
    double x = strstr(word, "left") ? 0 : strstr(word, "right") ? 1 : 0.5;
    double y = strstr(word, "top") ? 0 : strstr(word, "bottom") ? 1 : 0.5;
    if (tileset) {
        x -= tileset->offset_x / object->tile.width;
        y -= tileset->offset_y / object->tile.height;
    }
    return transform_shift(-x * object->width, -y * object->height);
}

Object tiled_object(Tiled *tiled, const Node *node)
{
    const Node *path = node_get(node, "template");
    const Node *document = path ? tiled_open(tiled, path, "template") : NULL;
    Object object = {.node = node, .template = node_get(document, "object")};

    if (node_get(node, "gid")) {
        uint32_t gid = (uint32_t)tiled_whole(tiled, node, "gid", 0);
        object.is_tile = gid != 0;
        object.tile =
            gid ? tiled_find_tile(tiled, tiled->uses.items, tiled->uses.count, gid, node->place)
                : object.tile;
    } else if (node_get(object.template, "gid")) {
        const Node *own_tileset = node_get(document, "tileset");
        TilesetUse use = own_tileset ? tiled_use_tileset(tiled, own_tileset) : (TilesetUse){0};
        uint32_t gid = (uint32_t)tiled_whole(tiled, object.template, "gid", 1);
        object.is_tile = true;
        object.tile =
            tiled_find_tile(tiled, &use, own_tileset != NULL, gid, object.template->place);
    }
    object.width = object_number(tiled, &object, "width", 0);
    object.height = object_number(tiled, &object, "height", 0);
    if (object.is_tile && (object.width <= 0 || object.height <= 0)) {
        object.width = object.tile.width;
        object.height = object.tile.height;
    }
    object.rotation = object_number(tiled, &object, "rotation", 0);
    read_figure(tiled, &object);

    Transform placed = transform_then(
        transform_turn(object.rotation),
        transform_shift(tiled_number(tiled, node, "x", 0), tiled_number(tiled, node, "y", 0)));
    object.to_layer = object.is_tile ? transform_then(align_tile(&object), placed) : placed;
    return object;
}

PointList object_points(Tiled *tiled, const Object *object, Transform to_world)
{
    Transform whole = transform_then(object->to_layer, to_world);
    Vec2 *points = ARENA_NEW(&tiled->scratch, Vec2, object->points.count);
    for (uint32_t i = 0; i < object->points.count; i++) {
        points[i] = transform_apply(whole, object->points.items[i].x, object->points.items[i].y);
    }
    return (PointList){points, object->points.count};
}

static bool add_figure(Tiled *tiled, const Object *object, Transform to_world)
{
    Walls *walls = &tiled->map->walls;
    if (object->figure == FIGURE_NONE || walls_are_past_limit(walls)) {
        return false;
    }
    PointList points = object_points(tiled, object, to_world);
    const float farthest = 2.0f * LIMIT_WORLD_SIDE_CM;
    Error error;
    bool fine =
        points.count <= LIMIT_OBSTACLE_CORNERS ||
        error_set(&error, "this shape is past the limit of %d corners", LIMIT_OBSTACLE_CORNERS);
    for (uint32_t i = 0; fine && i < points.count; i++) {
        fine = box_contains(box_around((Vec2){0}, (Vec2){farthest, farthest}), points.items[i]) ||
               error_set(&error, "this shape is past the limit of %.0f km from the origin",
                         farthest / 100000);
    }
    bool is_line = object->figure == FIGURE_LINE;
    Outline outline = {.thickness = is_line ? FENCE_THICKNESS_CM : 0};
    if (fine &&
        (is_line ? polygon_make_line : polygon_make)(walls->arena, points, &outline, &error)) {
        walls_add_shape(walls, outline);
    } else if (tiled->is_on_solid_layer) {
        problems_error(tiled->problems, object->node->place, "%s", error.message);
    } else { // nobody asked for this tile to be a wall, so it must not keep the map from opening
        problems_warn(tiled->problems, object->node->place, "this collision shape is left out: %s",
                      error.message);
        walls->corner_count += points.count;
    }
    return true;
}

// Flips a tile within its box. A diagonal flip comes first, and swaps the box's sides.
static Transform flip_tile(const Tile *tile, double *width, double *height)
{
    bool is_diagonal = tile->flags & GID_FLIP_DIAGONAL;
    *width = is_diagonal ? tile->height : tile->width;
    *height = is_diagonal ? tile->width : tile->height;
    Transform flip = is_diagonal ? (Transform){0, 1, 0, 1, 0, 0} : transform_scale(1, 1);
    if (tile->flags & GID_FLIP_X) {
        flip = transform_then(flip, (Transform){-1, 0, *width, 0, 1, 0});
    }
    if (tile->flags & GID_FLIP_Y) {
        flip = transform_then(flip, (Transform){1, 0, 0, 0, -1, *height});
    }
    return flip;
}

// False if none of them has an area.
static bool add_collision_shapes(Tiled *tiled, const Tile *tile, Transform to_world)
{
    bool any = false;
    for (uint32_t i = 0;
         tile->shapes && i < tile->shapes->count && !walls_are_past_limit(&tiled->map->walls);
         i++) {
        Object shape = tiled_object(tiled, tile->shapes->items[i]);
        any |= add_figure(tiled, &shape, to_world);
        // Even a shape that adds nothing takes time, and must count toward the limit.
        tiled->map->walls.corner_count += shape.figure == FIGURE_NONE;
    }
    return any;
}

Transform tile_to_object(const Object *object)
{
    double width, height;
    Transform flip = flip_tile(&object->tile, &width, &height);
    return transform_then(flip, transform_scale(object->width / width, object->height / height));
}

bool tiled_add_object_wall(Tiled *tiled, const Object *object, Transform to_world)
{
    if (object->tile.shapes) {
        Transform fit = tile_to_object(object);
        if (add_collision_shapes(tiled, &object->tile,
                                 transform_then(transform_then(fit, object->to_layer), to_world))) {
            return true;
        }
    }
    return (tiled->is_on_solid_layer || object->tile.is_solid) &&
           add_figure(tiled, object, to_world);
}

// A tile of another size than the grid's stands on its cell's bottom-left corner.
Transform tile_to_cell(const Tiled *tiled, const Tile *tile)
{
    double width, height;
    Transform flip = flip_tile(tile, &width, &height);
    if (strcmp(tiled_text(tile->tileset->node, "tilerendersize"), "grid") == 0) {
        flip = transform_then(
            flip, transform_scale(tiled->tile_width / width, tiled->tile_height / height));
        height = tiled->tile_height;
    }
    return transform_then(flip,
                          transform_shift(tile->tileset->offset_x,
                                          tile->tileset->offset_y + tiled->tile_height - height));
}

Cover tiled_tile_cover(Tiled *tiled, const Tile *tile)
{
    uint32_t areas = 0, cell_corners = 0;
    for (uint32_t i = 0; tile->shapes && i < tile->shapes->count && areas < 2; i++) {
        Object shape = tiled_object(tiled, tile->shapes->items[i]);
        areas += shape.figure != FIGURE_NONE;
        PointList points = object_points(tiled, &shape, tile_to_cell(tiled, tile));
        for (uint32_t j = 0; shape.figure == FIGURE_RECTANGLE && j < points.count; j++) {
            Vec2 point = points.items[j];
            cell_corners += (point.x == 0 || point.x == tiled->tile_width) &&
                            (point.y == 0 || point.y == tiled->tile_height);
        }
    }
    if (areas == 0) {
        return tiled->is_on_solid_layer || tile->is_solid ? COVER_CELL : COVER_NOTHING;
    }
    return areas == 1 && cell_corners == 4 ? COVER_CELL : COVER_SHAPES;
}

void tiled_add_tile_walls(Tiled *tiled, const Tile *tile, Transform to_world)
{
    add_collision_shapes(tiled, tile, transform_then(tile_to_cell(tiled, tile), to_world));
}
