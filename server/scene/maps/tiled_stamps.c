// Finds the part of an image that a tile shows, and makes a stamp of it. An image is opened when
// something first shows it, so a tileset that a map does not use costs its players nothing.

#include <math.h>
#include <string.h>

#include "scene/keys/art.h"
#include "scene/maps/tiled.h"

#define NO_SHEET (INT_MAP_ABSENT - 1)

Colour tiled_colour(Tiled *tiled, const Node *node, const char *key, Colour fallback)
{
    const char *text = tiled_text(node, key);
    const char *digits = text + (text[0] == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] == '\0' && (count == 6 || count == 8)) {
        return (Colour)strtoul(digits, NULL, 16) | (count == 6 ? 0xFF000000 : 0);
    }
    if (text[0]) {
        refuse_value(tiled->map->binder, key, node_get(node, key), "a colour, as in \"#e0a030\"");
    }
    return fallback;
}

static uint32_t open_sheet(Tiled *tiled, const Node *holder, const Node *source)
{
    Paint *paint = &tiled->paint;
    const char *path = path_beside(&tiled->arena, source->place.file, source->text);
    Colour transparent = tiled_colour(tiled, holder, "transparentcolor", NO_COLOUR);
    transparent |= transparent ? 0xFF000000 : 0;
    const char *key = arena_format(&tiled->arena, "%08x %s", transparent, path);
    uint32_t sheet = name_map_get(&paint->sheets_by_path, key);
    if (sheet != NAME_ABSENT) {
        return sheet;
    }
    Binder *binder = tiled->map->binder;
    binder->problems = &paint->missing;
    uint32_t number = art_add_image(binder, path, source->place, ART_OPTIONAL);
    binder->problems = tiled->problems;
    const ArtFile *file = art_file_of(binder, number);
    sheet = file
                ? backdrop_add_sheet(&tiled->map->backdrop, (WireSheet){.file = number,
                                                                        .width = file->width,
                                                                        .height = file->height,
                                                                        .transparent = transparent})
                : NO_SHEET;
    name_map_set(&paint->sheets_by_path, key, sheet);
    return sheet;
}

// A stamp of the whole of the image that a tileset, a tile or a layer has. False if there is none.
static bool cut_whole(Tiled *tiled, const Node *holder, WireStamp *stamp)
{
    uint32_t sheet = int_map_get(&tiled->paint.sheets_by_holder, (uintptr_t)holder);
    if (sheet == INT_MAP_ABSENT) {
        sheet = tiled_text(holder, "image")[0] && !tiled->map->backdrop.passed_limit
                    ? open_sheet(tiled, holder, node_get(holder, "image"))
                    : NO_SHEET;
        int_map_set(&tiled->paint.sheets_by_holder, (uintptr_t)holder, sheet);
    }
    if (sheet == NO_SHEET) {
        return false;
    }
    const WireSheet *image = tiled->map->backdrop.sheets.items[sheet];
    *stamp = (WireStamp){.sheet = sheet, .width = image->width, .height = image->height};
    return true;
}

// False if that rectangle is not all within the stamp's image.
static bool crop(WireStamp *stamp, double left, double top, double width, double height)
{
    if (!(left >= 0 && top >= 0 && width >= 1 && height >= 1 && left + width <= stamp->width &&
          top + height <= stamp->height)) {
        return false;
    }
    stamp->left = (uint32_t)left;
    stamp->top = (uint32_t)top;
    stamp->width = (uint32_t)width;
    stamp->height = (uint32_t)height;
    return true;
}

static const Node *tile_node(const Tileset *tileset, uint32_t id)
{
    uint32_t index = int_map_get(&tileset->tiles, id);
    return index == INT_MAP_ABSENT ? NULL : node_get(tileset->node, "tiles")->items[index];
}

// As in Tiled, it is the image as it is now that says how many columns a tileset has.
static bool cut_tile(Tiled *tiled, const Tile *tile, WireStamp *stamp)
{
    const Tileset *tileset = tile->tileset;
    if (!tileset) {
        return false;
    }
    const Node *frames = tiled_list(tiled, tile->node, "animation");
    uint32_t id =
        frames->count > 0 ? (uint32_t)tiled_whole(tiled, frames->items[0], "tileid", 0) : tile->id;
    const Node *own = tile_node(tileset, id);
    if (tiled_text(own, "image")[0]) {
        return cut_whole(tiled, own, stamp) &&
               crop(stamp, tiled_number(tiled, own, "x", 0), tiled_number(tiled, own, "y", 0),
                    tiled_number(tiled, own, "width", stamp->width),
                    tiled_number(tiled, own, "height", stamp->height));
    }
    if (!cut_whole(tiled, tileset->node, stamp)) {
        return false;
    }
    double margin = tiled_number(tiled, tileset->node, "margin", 0);
    double spacing = tiled_number(tiled, tileset->node, "spacing", 0);
    double step_x = fmax(tileset->tile_width + spacing, 1), step_y = tileset->tile_height + spacing;
    double columns = fmax(floor((stamp->width - margin + spacing) / step_x), 1);
    return crop(stamp, margin + fmod(id, columns) * step_x, margin + floor(id / columns) * step_y,
                tileset->tile_width, tileset->tile_height);
}

// `to_world` takes the stamp's own pixels to centimetres from wherever it is placed.
static uint32_t add_stamp(Tiled *tiled, WireStamp stamp, Transform to_world)
{
    Vec2 corner = transform_apply(to_world, 0, 0);
    to_world.dx = to_world.dy = 0;
    Vec2 across = transform_apply(to_world, stamp.width, 0);
    Vec2 down = transform_apply(to_world, 0, stamp.height);
    stamp.x = corner.x;
    stamp.y = corner.y;
    stamp.across_x = across.x;
    stamp.across_y = across.y;
    stamp.down_x = down.x;
    stamp.down_y = down.y;
    return backdrop_add_stamp(&tiled->map->backdrop, stamp);
}

static Transform pixels_to_centimetres(const Tiled *tiled)
{
    return transform_scale(tiled->map->cell / tiled->tile_width,
                           tiled->map->cell / tiled->tile_height);
}

uint32_t tiled_stamp_cell(Tiled *tiled, uint32_t gid, Place place)
{
    IntMap *known = &tiled->paint.stamps_by_gid;
    uint32_t number = int_map_get(known, gid);
    if (number != INT_MAP_ABSENT) {
        return number;
    }
    number = 0;
    Tile tile = tiled_find_tile(tiled, tiled->uses.items, tiled->uses.count, gid, place);
    WireStamp stamp;
    if (cut_tile(tiled, &tile, &stamp)) {
        tile.width = stamp.width;
        tile.height = stamp.height;
        number = add_stamp(
            tiled, stamp, transform_then(tile_to_cell(tiled, &tile), pixels_to_centimetres(tiled)));
    }
    if (number || known->count < UINT16_MAX) {
        int_map_set(known, gid, number);
    }
    return number;
}

uint32_t tiled_stamp_object(Tiled *tiled, const Object *object, Transform to_world)
{
    WireStamp stamp;
    if (!cut_tile(tiled, &object->tile, &stamp)) {
        return 0;
    }
    Transform to_tile =
        transform_scale(object->tile.width / stamp.width, object->tile.height / stamp.height);
    return add_stamp(tiled, stamp,
                     transform_then(transform_then(to_tile, tile_to_object(object)), to_world));
}

uint32_t tiled_stamp_image(Tiled *tiled, const Node *layer, Vec2 *size)
{
    WireStamp stamp;
    if (!cut_whole(tiled, layer, &stamp)) {
        return 0;
    }
    *size = (Vec2){(float)stamp.width, (float)stamp.height};
    return add_stamp(tiled, stamp, pixels_to_centimetres(tiled));
}
