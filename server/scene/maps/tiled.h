// What the parts of the Tiled reader share. Lengths here are the map's pixels until a transform
// takes them into the world.

#pragma once

#include "scene/maps/map.h"

#define MOST_PROPERTIES (2 * LIMIT_PROPERTIES)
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
    bool *is_solid;    // by that index: it has a true property "collides" or "solid"
    bool has_walls;    // some tile is solid, or has collision shapes
    bool has_images;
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
    bool is_solid;          // by a property of its own
    double width, height;
    uint32_t id; // within its tileset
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

// What a tile on a layer blocks.
typedef enum Cover {
    COVER_NOTHING,
    COVER_CELL,
    COVER_SHAPES,
} Cover;

typedef struct NamedObject {
    const Node *node;
    uint32_t id;
    const char *label; // its name in Tiled, which may be empty
    const char *name;  // its actor's, or null
    bool is_inherited, is_actor;
} NamedObject;

typedef struct ObjectNames {
    ARRAY(NamedObject) objects; // in the order of the file
    IntMap by_id;
    NameMap taken;
    NameMap in_scene; // those of the scene's own actors, gathered when first needed
    bool knows_scene;
} ObjectNames;

// Things of one sort that went unused.
typedef struct Unused {
    uint32_t count;
    NameMap labels;
    const char *list; // of those labels
    bool has_more;
} Unused;

// What is known of the map's pictures.
typedef struct Paint {
    const Node *root;
    Problems problems; // which all become warnings
    Problems missing;  // of images that cannot be used, which become one
    NameMap sheets_by_path;
    IntMap sheets_by_holder, stamps_by_gid;
    IntMap painted; // the layers and objects that are drawn, by address: an actor's look, or 0
    bool has_painted_layer;
} Paint;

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

    Paint paint;
    ObjectNames names;
    size_t expansion; // about how many values the actors' keys have come to
    bool is_on_solid_layer;
    Unused unused_layers, unused_classed, unused_objects, unused_properties;
} Tiled;

// tiled_files.c

// Each gives the fallback for what is absent. They report what is there but wrong.
double tiled_number(Tiled *tiled, const Node *node, const char *key, double fallback);
int64_t tiled_whole(Tiled *tiled, const Node *node, const char *key, int64_t lowest);
const char *tiled_text(const Node *node, const char *key);
const Node *tiled_list(Tiled *tiled, const Node *node, const char *key);
bool tiled_is_true(const Node *value);
// The value of its custom property of that name, or null.
const Node *tiled_property(const Node *holder, const char *name);
// Whether it has a true custom property of either name, in any case.
bool tiled_has_flag(const Node *holder, const char *name, const char *other_name);

// `type` is "map", "tileset" or "template". Null if it is not one, or cannot be read.
const Node *tiled_parse(Tiled *tiled, const SceneFile *file, const char *type);
const Node *tiled_open(Tiled *tiled, const Node *path, const char *type);
TilesetUse tiled_use_tileset(Tiled *tiled, const Node *node);
Tile tiled_find_tile(Tiled *tiled, const TilesetUse *uses, uint32_t use_count, uint32_t gid,
                     Place place);
// False if it surely is no wall outside a solid layer. Reports nothing.
bool tiled_may_be_wall(const Tiled *tiled, uint32_t gid);
bool tiled_has_tile_images(const Tiled *tiled);
void tiled_free(Tiled *tiled);

// tiled_shapes.c

Transform transform_shift(double x, double y);
Transform transform_scale(double x, double y);
Transform transform_turn(double degrees);
// `first`, and then `second`.
Transform transform_then(Transform first, Transform second);
Vec2 transform_apply(Transform transform, double x, double y);

// Each takes a tile's own pixels, flipped as it is, into the frame of its cell or of its object.
Transform tile_to_cell(const Tiled *tiled, const Tile *tile);
Transform tile_to_object(const Object *object);

Object tiled_object(Tiled *tiled, const Node *node);
// Its own value for a key, or else its template's.
const Node *object_get(const Object *object, const char *key);
// Its points, transformed, in the scratch arena.
PointList object_points(Tiled *tiled, const Object *object, Transform to_world);
// False if it has no area to add. Outside a solid layer, only a tile that is a wall has any.
bool tiled_add_object_wall(Tiled *tiled, const Object *object, Transform to_world);
Cover tiled_tile_cover(Tiled *tiled, const Tile *tile);
// `to_world` is from the frame whose origin is the top-left corner of its cell.
void tiled_add_tile_walls(Tiled *tiled, const Tile *tile, Transform to_world);

// tiled_stamps.c

Colour tiled_colour(Tiled *tiled, const Node *node, const char *key, Colour fallback);
// Each returns the number of a stamp, or 0 if there is nothing to draw.
uint32_t tiled_stamp_cell(Tiled *tiled, uint32_t gid, Place place);
// `to_world` is from the object's own frame.
uint32_t tiled_stamp_object(Tiled *tiled, const Object *object, Transform to_world);
// Of an image layer, whose size in pixels it also gives.
uint32_t tiled_stamp_image(Tiled *tiled, const Node *layer, Vec2 *size);

// tiled_paint.c

// Fills in the map's backdrop. Its warnings wait for tiled_report_paint().
void tiled_paint(Tiled *tiled, const Node *root, Transform to_world);
bool tiled_is_painted(const Tiled *tiled, const Node *layer_or_object);
// The number of a look that shows the stamp, or 0 if there is no room for another.
uint32_t tiled_add_look(Tiled *tiled, Place place, uint32_t stamp, Colour tint);
void tiled_report_paint(Tiled *tiled);

// tiled_actors.c

void tiled_add_actor(Tiled *tiled, const Object *object, Transform to_world);

// tiled_properties.c

// `keys` with the custom properties of the object's tile, its template and itself on top.
const Node *tiled_add_properties(Tiled *tiled, const Object *object, const Node *keys);
// `map` with the key at a dotted path set.
const Node *tiled_with_path(Arena *arena, const Node *map, const char *path, const Node *value);
// Counts values toward the limit on what a map expands to. False once it is past that.
bool tiled_count_values(Tiled *tiled, Place place, size_t values);

// tiled_names.c

// Empty if it has none.
const char *object_class(const Object *object);
// The component of that name, in any case; or null.
const char *tiled_find_component(const char *name);
bool tiled_is_actor(const Tiled *tiled, const Object *object);

// These come in the order of their use.
void tiled_note_object(Tiled *tiled, const Object *object);
void tiled_assign_names(Tiled *tiled);
// The name to call the object with that id by. Null for a reference that is not set, or is wrong.
const char *tiled_refer(Tiled *tiled, const char *path, const Node *id);
// Once every actor has been added.
void tiled_name_actors(Tiled *tiled);

// tiled_unused.c

void tiled_note_unused_name(Tiled *tiled, Unused *unused, const char *name);
void tiled_note_unused_object(Tiled *tiled, const Object *object);
void tiled_report_unused(Tiled *tiled, Place place, bool lacks_walls);
