// Walks a Tiled map's layers twice. The survey finds how far an infinite map reaches and what its
// objects are named; the second walk, which then knows where the origin is, makes walls and actors.
// Between them, tiled_paint.c takes the pictures.

#include "scene/maps/tiled.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "scene/maps/tiled_formats.h"

typedef struct Walk {
    Tiled *tiled;
    bool is_survey, is_infinite;
    uint32_t earlier_errors;

    double left, top, right, bottom; // in tiles
    uint64_t tile_count, corner_count;
    NameMap layer_names;
    uint32_t solid_layers;
    uint64_t wall_count; // of tiles and objects
} Walk;

// What a layer inherits from its groups.
typedef struct Layer {
    const Node *node;
    double offset_x, offset_y;
    bool is_solid;
} Layer;

// A rectangle of tiles that is being decoded.
typedef struct Patch {
    Walk *walk;
    const Layer *layer;
    Place place;
    int64_t column, row, width; // in the world's grid
    Vec2 shift;
    IntMap covers; // by gid
} Patch;

static bool has_failed(const Walk *walk)
{
    return walk->tiled->problems->error_count > walk->earlier_errors;
}

static void reach(Walk *walk, double column, double row)
{
    walk->left = fmin(walk->left, floor(column));
    walk->top = fmin(walk->top, floor(row));
    walk->right = fmax(walk->right, ceil(column));
    walk->bottom = fmax(walk->bottom, ceil(row));
}

static Transform layer_to_world(const Walk *walk, const Layer *layer)
{
    const Tiled *tiled = walk->tiled;
    double cell = tiled->map->cell;
    return transform_then(transform_shift(layer->offset_x - walk->left * tiled->tile_width,
                                          layer->offset_y - walk->top * tiled->tile_height),
                          transform_scale(cell / tiled->tile_width, cell / tiled->tile_height));
}

static void visit_tile(void *context, uint64_t index, uint32_t gid)
{
    Patch *patch = context;
    Tiled *tiled = patch->walk->tiled;
    Walls *walls = &tiled->map->walls;
    bool may_be_wall =
        patch->layer->is_solid || (!tiled->map->solid && tiled_may_be_wall(tiled, gid));
    if (!may_be_wall || (gid & ~GID_FLAGS) == 0 || walls_are_past_limit(walls) ||
        has_failed(patch->walk)) {
        return;
    }
    int64_t column = patch->column + (int64_t)index % patch->width;
    int64_t row = patch->row + (int64_t)index / patch->width;
    uint32_t cover = int_map_get(&patch->covers, gid);
    if (cover == INT_MAP_ABSENT || cover == COVER_SHAPES) {
        Tile tile = tiled_find_tile(tiled, tiled->uses.items, tiled->uses.count, gid, patch->place);
        if (cover == INT_MAP_ABSENT) {
            cover = tiled_tile_cover(tiled, &tile);
        }
        if (tile.shapes || patch->covers.count < UINT16_MAX) {
            int_map_set(&patch->covers, gid, cover);
        }
        if (cover == COVER_SHAPES) {
            // The corner is rounded as a whole tile's is, so that the two meet.
            Transform to_world = layer_to_world(patch->walk, patch->layer);
            to_world.dx = (float)column * walls->cell + patch->shift.x;
            to_world.dy = (float)row * walls->cell + patch->shift.y;
            tiled_add_tile_walls(tiled, &tile, to_world);
        }
        arena_reset(&tiled->scratch);
    }
    if (cover == COVER_CELL) {
        walls_add_tile(walls, patch->shift, column, row);
    }
    patch->walk->wall_count += cover != COVER_NOTHING;
}

// `node` is a finite layer itself, or one chunk of an infinite one.
static void walk_patch(Walk *walk, const Layer *layer, const Node *node)
{
    Tiled *tiled = walk->tiled;
    int64_t width = tiled_whole(tiled, node, "width", 0),
            height = tiled_whole(tiled, node, "height", 0);
    double left = tiled_number(tiled, node, "x", 0) + layer->offset_x / tiled->tile_width;
    double top = tiled_number(tiled, node, "y", 0) + layer->offset_y / tiled->tile_height;
    uint64_t count = (uint64_t)width * (uint64_t)height;
    if (walk->is_survey) {
        if (walk->is_infinite && count > 0) {
            reach(walk, left, top);
            reach(walk, left + (double)width, top + (double)height);
        }
        if (walk->tile_count <= LIMIT_MAP_TILES && (walk->tile_count += count) > LIMIT_MAP_TILES) {
            problems_error(
                tiled->problems, node->place,
                "with these %lld by %lld tiles, the map's layers are past the limit of %d",
                (long long)width, (long long)height, LIMIT_MAP_TILES);
        }
        return;
    }

    const Node *text = node_get(node, "data");
    if (text && text->type != NODE_SCALAR) {
        refuse_value(tiled->map->binder, "data", text, "tiles' numbers, and nothing else");
        return;
    }
    float cell = tiled->map->cell;
    Patch patch = {
        .walk = walk,
        .layer = layer,
        .place = text ? text->place : node->place,
        .column = (int64_t)(floor(left) - walk->left),
        .row = (int64_t)(floor(top) - walk->top),
        .width = width,
        .shift = {(float)(left - floor(left)) * cell, (float)(top - floor(top)) * cell},
    };
    TileData data = {tiled_text(node, "data"),
                     tiled_text(layer->node, "encoding"),
                     tiled_text(layer->node, "compression"),
                     count,
                     visit_tile,
                     &patch};
    Error error;
    if (!tile_data_read(&data, &error)) {
        problems_error(tiled->problems, patch.place, "in the layer \"%.80s\", %s",
                       tiled_text(layer->node, "name"), error.message);
    }
    int_map_free(&patch.covers);
}

static void survey_object(Walk *walk, const Layer *layer, const Object *object)
{
    Tiled *tiled = walk->tiled;
    walk->corner_count += object->points.count;
    if (walk->corner_count > LIMIT_WALL_CORNERS) {
        problems_error(tiled->problems, object->node->place,
                       "with this one, the map's objects are past the limit of %d corners",
                       LIMIT_WALL_CORNERS);
    }
    tiled_note_object(tiled, object);
    if (!walk->is_infinite ||
        !((layer->is_solid && object->figure != FIGURE_NONE) || tiled_is_actor(tiled, object))) {
        return;
    }
    Transform to_tiles =
        transform_then(transform_shift(layer->offset_x, layer->offset_y),
                       transform_scale(1 / tiled->tile_width, 1 / tiled->tile_height));
    Vec2 anchor = transform_apply(transform_then(object->to_layer, to_tiles), 0, 0);
    PointList points =
        object->points.count > 0 ? object_points(tiled, object, to_tiles) : (PointList){&anchor, 1};
    for (uint32_t i = 0; i < points.count; i++) {
        reach(walk, points.items[i].x, points.items[i].y);
    }
}

static void walk_objects(Walk *walk, const Layer *layer)
{
    Tiled *tiled = walk->tiled;
    const Node *objects = tiled_list(tiled, layer->node, "objects");
    for (uint32_t i = 0; i < objects->count && walk->corner_count <= LIMIT_WALL_CORNERS; i++) {
        Object object = tiled_object(tiled, objects->items[i]);
        if (walk->is_survey) {
            survey_object(walk, layer, &object);
        } else if (tiled_is_actor(tiled, &object)) {
            tiled_add_actor(tiled, &object, layer_to_world(walk, layer));
        } else if ((layer->is_solid || !tiled->map->solid) &&
                   tiled_add_object_wall(tiled, &object, layer_to_world(walk, layer))) {
            walk->wall_count++;
        } else if (!tiled_is_painted(tiled, object.node)) {
            tiled_note_unused_object(tiled, &object);
        }
        arena_reset(&tiled->scratch);
    }
}

static bool is_solid(Tiled *tiled, const Node *layer)
{
    static const char *const USUAL[] = {"collision", "collisions", "obstacles", "solid", "walls"};
    const char *name = tiled_text(layer, "name");
    const Node *chosen = tiled->map->solid;
    bool solid = false;
    if (chosen) {
        for (uint32_t i = 0; i < chosen->count; i++) {
            solid |= strcmp(chosen->items[i]->text, name) == 0;
        }
        return solid;
    }
    for (size_t i = 0; i < COUNT_OF(USUAL); i++) {
        solid |= strcasecmp(USUAL[i], name) == 0;
    }
    return solid || tiled_has_flag(layer, "collidable", "solid");
}

// Says whether the layer is of any use.
static bool walk_tiles(Walk *walk, const Layer *layer)
{
    uint64_t walls_before = walk->wall_count;
    const Node *chunks = tiled_list(walk->tiled, layer->node, "chunks");
    const char *text = tiled_text(layer->node, "data");
    for (uint32_t i = 0; i < chunks->count; i++) {
        walk_patch(walk, layer, chunks->items[i]);
    }
    if (chunks->count == 0 && (!walk->is_infinite || text[strspn(text, " \t\r\n")])) {
        walk_patch(walk, layer, layer->node);
    }
    return layer->is_solid || walk->wall_count > walls_before;
}

static void walk_layers(Walk *walk, const Layer *group)
{
    Tiled *tiled = walk->tiled;
    const Node *layers = tiled_list(tiled, group->node, "layers");
    for (uint32_t i = 0; i < layers->count; i++) {
        const Node *node = layers->items[i];
        const char *type = tiled_text(node, "type");
        Layer layer = {node, group->offset_x + tiled_number(tiled, node, "offsetx", 0),
                       group->offset_y + tiled_number(tiled, node, "offsety", 0),
                       group->is_solid || is_solid(tiled, node)};
        name_map_set(&walk->layer_names, tiled_text(node, "name"), 0);
        walk->solid_layers += layer.is_solid;
        tiled->is_on_solid_layer = layer.is_solid;

        if (strcasecmp(type, "group") == 0) {
            walk_layers(walk, &layer);
        } else if (strcasecmp(type, "objectgroup") == 0) {
            walk_objects(walk, &layer);
        } else if ((strcasecmp(type, "tilelayer") != 0 || !walk_tiles(walk, &layer)) &&
                   !walk->is_survey && !tiled_is_painted(tiled, node)) {
            tiled_note_unused_name(tiled, &tiled->unused_layers, tiled_text(node, "name"));
        }
    }
}

static void check_solid_names(const Walk *walk)
{
    const Map *map = walk->tiled->map;
    for (uint32_t i = 0; map->solid && i < map->solid->count; i++) {
        const Node *name = map->solid->items[i];
        if (name_map_get(&walk->layer_names, name->text) == NAME_ABSENT) {
            problems_error(map->binder->problems, name->place, "%.200s has no layer \"%s\"%s",
                           map->file->path, name->text,
                           suggest_name(map->binder, &walk->layer_names, name->text));
        }
    }
}

static int compare_uses(const void *a, const void *b)
{
    uint32_t left = ((const TilesetUse *)a)->first_gid, right = ((const TilesetUse *)b)->first_gid;
    return (left > right) - (left < right);
}

static void read_header(Walk *walk, const Node *root)
{
    Tiled *tiled = walk->tiled;
    const char *orientation = tiled_text(root, "orientation");
    if (orientation[0] && strcasecmp(orientation, "orthogonal") != 0) {
        problems_error(tiled->problems, root->place,
                       "this map is %.40s, and only orthogonal maps can be used", orientation);
    }
    tiled->tile_width = (double)tiled_whole(tiled, root, "tilewidth", 1);
    tiled->tile_height = (double)tiled_whole(tiled, root, "tileheight", 1);
    walk->is_infinite = tiled_is_true(node_get(root, "infinite"));
    if (walk->is_infinite) {
        walk->left = walk->top = INFINITY;
        walk->right = walk->bottom = -INFINITY;
    } else {
        walk->right = (double)tiled_whole(tiled, root, "width", 1);
        walk->bottom = (double)tiled_whole(tiled, root, "height", 1);
    }

    const Node *tilesets = tiled_list(tiled, root, "tilesets");
    ARRAY_RESERVE(&tiled->uses, tilesets->count);
    for (uint32_t i = 0; i < tilesets->count; i++) {
        TilesetUse use = tiled_use_tileset(tiled, tilesets->items[i]);
        ARRAY_PUSH(&tiled->uses, use);
    }
    qsort(tiled->uses.items, tiled->uses.count, sizeof(TilesetUse), compare_uses);
}

void tiled_read(Map *map)
{
    Tiled tiled = {.map = map, .problems = map->binder->problems};
    Walk walk = {.tiled = &tiled, .is_survey = true, .earlier_errors = tiled.problems->error_count};
    const Node *root = tiled_parse(&tiled, map->file, "map");
    if (root) {
        read_header(&walk, root);
        walk_layers(&walk, &(Layer){.node = root});
        check_solid_names(&walk);
    }
    if (root && !has_failed(&walk) &&
        map_set_size(map, root->place, fmax(walk.right - walk.left, 0),
                     fmax(walk.bottom - walk.top, 0))) {
        walk.is_survey = false;
        tiled_paint(&tiled, root, layer_to_world(&walk, &(Layer){.node = root}));
        tiled_assign_names(&tiled);
        walk_layers(&walk, &(Layer){.node = root});
        if (!has_failed(&walk) && !walls_are_past_limit(&map->walls)) {
            tiled_name_actors(&tiled);
            tiled_report_paint(&tiled);
            tiled_report_unused(&tiled, root->place,
                                !map->solid && walk.solid_layers == 0 && walk.wall_count == 0);
        }
    }
    name_map_free(&walk.layer_names);
    tiled_free(&tiled);
}
