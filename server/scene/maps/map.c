// What the map formats share: the keys that ask for a map, and the limits on what it comes to.

#include "scene/maps/map.h"

#include "scene/keys/art.h"
#include "scene/keys/values.h"

static bool read_map_file(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type != NODE_SCALAR || !map_is_path(node->text)) {
        return refuse_value(binder, key->name, node, "the path of a .tmx, .tmj or .map file");
    }
    const char *path = path_beside(binder->arena, node->place.file, node->text);
    const SceneFile *file = files_open(binder->files, path, "map", node->place);
    *(const SceneFile **)field = file;
    return file != NULL;
}

static bool read_layer_names(Binder *binder, const Key *key, const Node *node, void *field)
{
    *(const Node **)field =
        node->type == NODE_SCALAR ? node_list(binder->arena, node->place, &node, 1) : node;
    return read_names(binder, key, node, &(NameList){0});
}

const Key MAP_KEYS[] = {
    {"file", read_map_file, offsetof(Map, file), .required = true, .form = FORM_PATH},
    {"cell", read_float, offsetof(Map, cell), "100", .range = {1, LIMIT_WORLD_SIDE_CM}},
    {"solid", read_layer_names, offsetof(Map, solid), .range = {0, 1024}, .form = FORM_NAMES},
    {0},
};

bool map_is_path(const char *path)
{
    return path_has_extension(path, ".map") || path_has_extension(path, ".tmx") ||
           path_has_extension(path, ".tmj") || path_has_extension(path, ".json");
}

void map_keep_backdrop(Map *map)
{
    if (!backdrop_is_empty(&map->backdrop)) {
        Bytes packed = {0};
        backdrop_pack(&map->backdrop, &packed);
        art_set_map(map->binder, packed.items, packed.count, (Place){map->file->path, 1, 1});
        ARRAY_FREE(&packed);
    }
    backdrop_free(&map->backdrop);
}

bool map_set_size(Map *map, Place place, double columns, double rows)
{
    if (columns < 1 || rows < 1) {
        problems_error(map->binder->problems, place, "the map is empty: it is %.0f by %.0f tiles",
                       columns, rows);
        return false;
    }
    if (columns * map->cell > LIMIT_WORLD_SIDE_CM || rows * map->cell > LIMIT_WORLD_SIDE_CM) {
        problems_error(map->binder->problems, place,
                       "%.0f by %.0f tiles of %g cm are past the limit of %d km a side; choose a "
                       "smaller \"cell\"",
                       columns, rows, map->cell, LIMIT_WORLD_SIDE_CM / 100000);
        return false;
    }
    map->walls.size = (Vec2){(float)columns * map->cell, (float)rows * map->cell};
    return true;
}
