// The files that a Tiled map refers to, each read once, and the tiles that they define.

#include <math.h>
#include <string.h>
#include <strings.h>

#include "scene/keys/values.h"
#include "scene/maps/tiled.h"
#include "scene/maps/tiled_formats.h"

// Room for a gid with all its flags, and small enough that no product of a few overflows.
static const double LARGEST_NUMBER = UINT32_MAX;

double tiled_number(Tiled *tiled, const Node *node, const char *key, double fallback)
{
    const Node *value = node_get(node, key);
    double number = fallback;
    if (value && (value->type != NODE_SCALAR || !parse_number(value->text, &number) ||
                  fabs(number) > LARGEST_NUMBER)) {
        bool has_comma = value->type == NODE_SCALAR && strchr(value->text, ',');
        refuse_value(tiled->map->binder, key, value,
                     has_comma ? "a number with a point and no comma"
                               : "a number of a sensible size");
        return fallback;
    }
    return number;
}

int64_t tiled_whole(Tiled *tiled, const Node *node, const char *key, int64_t lowest)
{
    const Node *value = node_get(node, key);
    double number = tiled_number(tiled, node, key, (double)lowest);
    if (!value) {
        problems_error(tiled->problems, node->place, "\"%s\" is missing here", key);
    } else if (number != floor(number) || number < (double)lowest) {
        refuse_value(tiled->map->binder, key, value,
                     lowest > 0    ? "a whole number above 0"
                     : lowest == 0 ? "a whole number from 0"
                                   : "a whole number");
        return lowest;
    }
    return (int64_t)number;
}

const char *tiled_text(const Node *node, const char *key)
{
    const Node *value = node_get(node, key);
    return value && value->type == NODE_SCALAR ? value->text : "";
}

const Node *tiled_list(Tiled *tiled, const Node *node, const char *key)
{
    static const Node NONE = {.type = NODE_LIST};
    const Node *value = node_get(node, key);
    if (value && value->type != NODE_LIST) {
        refuse_value(tiled->map->binder, key, value, "a list, as Tiled has written since 1.2");
    }
    return value && value->type == NODE_LIST ? value : &NONE;
}

bool tiled_is_true(const Node *value)
{
    return value && (value->type == NODE_MAP ||
                     (value->type == NODE_SCALAR &&
                      (!strcasecmp(value->text, "true") || !strcmp(value->text, "1"))));
}

const Node *tiled_property(const Node *holder, const char *name)
{
    const Node *list = node_get(holder, "properties"), *found = NULL;
    for (uint32_t i = 0; list && i < list->count && i < MOST_PROPERTIES; i++) {
        if (strcmp(tiled_text(list->items[i], "name"), name) == 0) {
            found = node_get(list->items[i], "value");
        }
    }
    return found;
}

bool tiled_has_flag(const Node *holder, const char *name, const char *other_name)
{
    const Node *properties = node_get(holder, "properties");
    for (uint32_t i = 0; properties && i < properties->count; i++) {
        const char *key = tiled_text(properties->items[i], "name");
        const Node *value = node_get(properties->items[i], "value");
        if ((!strcasecmp(key, name) || !strcasecmp(key, other_name)) && tiled_is_true(value) &&
            value->type == NODE_SCALAR) {
            return true;
        }
    }
    return false;
}

const Node *tiled_parse(Tiled *tiled, const SceneFile *file, const char *type)
{
    char first = file->bytes[strspn(file->bytes, " \t\r\n")];
    const Node *root = NULL;
    if (first == '<' || first == '{') {
        root =
            (first == '<' ? tiled_xml_read : tiled_json_read)(&tiled->arena, file, tiled->problems);
        const char *found = tiled_text(root, "type");
        if (!root || strcasecmp(found, type) == 0 || (first == '{' && !found[0])) {
            return root;
        }
    }
    problems_error(tiled->problems, (Place){file->path, 1, 1}, "this is %s, not a Tiled %s",
                   file->size == 0 ? "an empty file" : "some other kind of file", type);
    return NULL;
}

const Node *tiled_open(Tiled *tiled, const Node *path, const char *type)
{
    Binder *binder = tiled->map->binder;
    if (path->type != NODE_SCALAR) {
        refuse_value(binder, type, path, "a path");
        return NULL;
    }
    const char *full = path_beside(&tiled->arena, path->place.file, path->text);
    const char *key = arena_format(&tiled->arena, "%s %s", type, full);
    uint32_t index = name_map_add(&tiled->document_paths, key, tiled->documents.count);
    if (index == tiled->documents.count) {
        const SceneFile *file = files_open(binder->files, full, type, path->place);
        const Node *document = file ? tiled_parse(tiled, file, type) : NULL;
        ARRAY_PUSH(&tiled->documents, document);
    }
    return tiled->documents.items[index];
}

static const Tileset *read_tileset(Tiled *tiled, const Node *node)
{
    uint32_t index = int_map_get(&tiled->tileset_index, (uintptr_t)node);
    if (index != INT_MAP_ABSENT) {
        return tiled->tilesets.items[index];
    }
    Tileset *tileset = ARENA_NEW(&tiled->arena, Tileset, 1);
    *tileset = (Tileset){
        .node = node,
        .tile_width = tiled_number(tiled, node, "tilewidth", 0),
        .tile_height = tiled_number(tiled, node, "tileheight", 0),
        .offset_x = tiled_number(tiled, node_get(node, "tileoffset"), "x", 0),
        .offset_y = tiled_number(tiled, node_get(node, "tileoffset"), "y", 0),
        .tile_count = tiled_number(tiled, node, "tilecount", 0),
        .has_images = node_get(node, "image"),
    };
    const Node *tiles = tiled_list(tiled, node, "tiles");
    tileset->is_solid = ARENA_NEW(&tiled->arena, bool, tiles->count);
    for (uint32_t i = 0; i < tiles->count; i++) {
        int_map_set(&tileset->tiles, (uint64_t)tiled_whole(tiled, tiles->items[i], "id", 0), i);
        tileset->is_solid[i] = tiled_has_flag(tiles->items[i], "collides", "solid");
        tileset->has_walls |= tileset->is_solid[i] || node_get(tiles->items[i], "objectgroup");
        tileset->has_images |= node_get(tiles->items[i], "image") != NULL;
    }
    int_map_set(&tiled->tileset_index, (uintptr_t)node, tiled->tilesets.count);
    ARRAY_PUSH(&tiled->tilesets, tileset);
    return tileset;
}

TilesetUse tiled_use_tileset(Tiled *tiled, const Node *node)
{
    const Node *source = node_get(node, "source");
    const Node *document = source ? tiled_open(tiled, source, "tileset") : node;
    return (TilesetUse){(uint32_t)tiled_whole(tiled, node, "firstgid", 1),
                        document ? read_tileset(tiled, document) : NULL};
}

// The first of these that is a size at all.
static double size_of(double own, double image, double tileset, double map)
{
    return own >= 1 ? own : image >= 1 ? image : tileset >= 1 ? tileset : map;
}

// How many of them start at or before the gid. The last of those has it, if any does.
static uint32_t uses_up_to(const TilesetUse *uses, uint32_t use_count, uint32_t gid)
{
    uint32_t after = 0;
    for (uint32_t end = use_count; after < end;) {
        uint32_t middle = (after + end) / 2;
        if (uses[middle].first_gid <= gid) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    return after;
}

bool tiled_may_be_wall(const Tiled *tiled, uint32_t gid)
{
    gid &= ~GID_FLAGS;
    uint32_t after = uses_up_to(tiled->uses.items, tiled->uses.count, gid);
    const TilesetUse *use = after > 0 ? &tiled->uses.items[after - 1] : NULL;
    return use && use->tileset && use->tileset->has_walls &&
           int_map_get(&use->tileset->tiles, gid - use->first_gid) != INT_MAP_ABSENT;
}

Tile tiled_find_tile(Tiled *tiled, const TilesetUse *uses, uint32_t use_count, uint32_t gid,
                     Place place)
{
    Tile tile = {
        .width = tiled->tile_width, .height = tiled->tile_height, .flags = gid & GID_FLAGS};
    gid &= ~GID_FLAGS;
    uint32_t after = uses_up_to(uses, use_count, gid);
    const Tileset *tileset = after > 0 ? uses[after - 1].tileset : NULL;
    uint32_t id = after > 0 ? gid - uses[after - 1].first_gid : 0;
    uint32_t index = tileset ? int_map_get(&tileset->tiles, id) : INT_MAP_ABSENT;
    if (after == 0 || (tileset && index == INT_MAP_ABSENT && tileset->tile_count > 0 &&
                       id >= tileset->tile_count)) {
        bool is_painting = tiled->problems == &tiled->paint.problems;
        if (!is_painting && binder_first_time(tiled->map->binder, (uintptr_t)tiled)) {
            problems_warn(tiled->problems, place,
                          "no tileset has the tile %u; such tiles count as plain squares", gid);
        }
        return tile;
    }
    if (!tileset) {
        return tile;
    }

    const Node *node =
        index == INT_MAP_ABSENT ? NULL : node_get(tileset->node, "tiles")->items[index];
    const Node *shapes = tiled_list(tiled, node_get(node, "objectgroup"), "objects");
    tile.tileset = tileset;
    tile.id = id;
    tile.node = node;
    tile.is_solid = node && tileset->is_solid[index];
    tile.shapes = shapes->count > 0 ? shapes : NULL;
    tile.width =
        size_of(tiled_number(tiled, node, "width", 0), tiled_number(tiled, node, "imagewidth", 0),
                tileset->tile_width, tile.width);
    tile.height =
        size_of(tiled_number(tiled, node, "height", 0), tiled_number(tiled, node, "imageheight", 0),
                tileset->tile_height, tile.height);
    return tile;
}

bool tiled_has_tile_images(const Tiled *tiled)
{
    bool any = false;
    for (uint32_t i = 0; i < tiled->tilesets.count && !any; i++) {
        any = tiled->tilesets.items[i]->has_images;
    }
    return any;
}

void tiled_free(Tiled *tiled)
{
    problems_free(&tiled->paint.problems);
    problems_free(&tiled->paint.missing);
    name_map_free(&tiled->paint.sheets_by_path);
    int_map_free(&tiled->paint.sheets_by_holder);
    int_map_free(&tiled->paint.stamps_by_gid);
    int_map_free(&tiled->paint.painted);
    for (uint32_t i = 0; i < tiled->tilesets.count; i++) {
        int_map_free(&tiled->tilesets.items[i]->tiles);
    }
    name_map_free(&tiled->document_paths);
    ARRAY_FREE(&tiled->names.objects);
    int_map_free(&tiled->names.by_id);
    name_map_free(&tiled->names.taken);
    name_map_free(&tiled->names.in_scene);
    name_map_free(&tiled->unused_layers.labels);
    name_map_free(&tiled->unused_classed.labels);
    name_map_free(&tiled->unused_objects.labels);
    name_map_free(&tiled->unused_properties.labels);
    int_map_free(&tiled->tileset_index);
    ARRAY_FREE(&tiled->documents);
    ARRAY_FREE(&tiled->tilesets);
    ARRAY_FREE(&tiled->uses);
    arena_free(&tiled->arena);
    arena_free(&tiled->scratch);
}
