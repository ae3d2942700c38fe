// What the parts of the Tiled reader share. Lengths here are the map's pixels until a transform
// takes them into the world.

#pragma once

#include "scene/maps/map.h"

#define GID_FLIP_X 0x80000000U
#define GID_FLIP_Y 0x40000000U
#define GID_FLIP_DIAGONAL 0x20000000U
#define GID_FLAGS 0xF0000000U

// Takes (x, y) to (xx x + xy y + dx, yx x + yy y + dy).
typedef struct Transform {
    double xx, xy, dx, yx, yy, dy;
} Transform;

typedef struct Tileset {
    const Node *node;
    double tile_width, tile_height, offset_x, offset_y;
    double tile_count; // 0 if unknown
    IntMap tiles;      // from a tile's id to its index in "tiles"
} Tileset;

// A tileset as a map or a template uses it.
typedef struct TilesetUse {
    uint32_t first_gid;
    const Tileset *tileset; // null if it could not be read
} TilesetUse;

typedef struct Tile {
    const Tileset *tileset; // null for a gid that no tileset has
    const Node *node;       // null if its tileset says nothing of it
    const Node *shapes;     // its collision shapes, or null
    double width, height;
    uint32_t flags;
} Tile;

typedef enum Figure {
    FIGURE_NONE, // a point, text, or a shape with no area
    FIGURE_RECTANGLE,
    FIGURE_ELLIPSE,
    FIGURE_POLYGON,
    FIGURE_LINE,
} Figure;

// An object, with what its template and its tile supply.
typedef struct Object {
    const Node *node, *template;
    Tile tile;
    bool is_tile;
    Figure figure;
    double width, height, rotation;
    PointList points;   // in its own frame, where a box runs from (0, 0) to (width, height)
    Transform to_layer; // from its own frame
} Object;

typedef struct Tiled {
    Map *map;
    Problems *problems;
    Arena arena;   // the documents
    Arena scratch; // for one object or tile
    double tile_width, tile_height;

    NameMap document_paths;
    ARRAY(const Node *) documents;
    IntMap tileset_index; // by the address of its node
    ARRAY(Tileset *) tilesets;
    ARRAY(TilesetUse) uses; // the map's own, sorted

    IntMap object_index; // by id, for properties that refer to an object
    ARRAY(const char *) object_names;
    NameMap actor_names;
    size_t expansion; // about how many values the actors' keys have come to
    uint32_t unused_properties;
    const char *first_unused_property;
} Tiled;

// tiled_files.c

// Each gives the fallback for what is absent. They report what is there but wrong.
double tiled_number(Tiled *tiled, const Node *node, const char *key, double fallback);
int64_t tiled_whole(Tiled *tiled, const Node *node, const char *key, int64_t lowest);
const char *tiled_text(const Node *node, const char *key);
const Node *tiled_list(Tiled *tiled, const Node *node, const char *key);
bool tiled_is_true(const Node *value);

// `type` is "map", "tileset" or "template". Null if it is not one, or cannot be read.
const Node *tiled_parse(Tiled *tiled, const SceneFile *file, const char *type);
const Node *tiled_open(Tiled *tiled, const Node *path, const char *type);
TilesetUse tiled_use_tileset(Tiled *tiled, const Node *node);
Tile tiled_find_tile(Tiled *tiled, const TilesetUse *uses, uint32_t use_count, uint32_t gid,
                     Place place);
void tiled_free(Tiled *tiled);

// tiled_shapes.c

Transform transform_shift(double x, double y);
Transform transform_scale(double x, double y);
// `first`, and then `second`.
Transform transform_then(Transform first, Transform second);
Vec2 transform_apply(Transform transform, double x, double y);

Object tiled_object(Tiled *tiled, const Node *node);
// Its own value for a key, or else its template's.
const Node *object_get(const Object *object, const char *key);
// Its points, transformed, in the scratch arena.
PointList object_points(Tiled *tiled, const Object *object, Transform to_world);
// False if it has no area to add.
bool tiled_add_object_wall(Tiled *tiled, const Object *object, Transform to_world);
// Whether a tile on a layer blocks exactly its cell.
bool tiled_tile_fills_cell(Tiled *tiled, const Tile *tile);
// `to_world` is from the frame whose origin is the top-left corner of its cell.
void tiled_add_tile_walls(Tiled *tiled, const Tile *tile, Transform to_world);

// tiled_actors.c

bool tiled_is_actor(const Tiled *tiled, const Object *object);
void tiled_add_actor(Tiled *tiled, const Object *object, Transform to_world);
