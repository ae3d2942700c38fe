// Walks a Tiled map's layers for their pictures. Nothing here bears on the world, so whatever is
// wrong with a picture is a warning, and the map loads without it.

#include <math.h>
#include <string.h>
#include <strings.h>

#include "scene/maps/tiled.h"
#include "scene/maps/tiled_formats.h"

// What a layer inherits from its groups.
typedef struct Coat {
    const Node *node;
    Transform to_world;
    double tint[4]; // blue, green, red and alpha, from 0 to 1
    bool above;
} Coat;

// A rectangle of tiles that is being decoded.
typedef struct Chunk {
    Tiled *tiled;
    Place place;
    int64_t column, row, width;
    Cells *cells;
} Chunk;

typedef struct Placed {
    const Node *node;
    double depth;
    uint32_t index;
} Placed;

static bool is_visible(const Node *flag)
{
    return !flag || tiled_is_true(flag);
}

static Colour tint_of(const Coat *coat, double opacity)
{
    Colour tint = 0;
    for (int i = 0; i < 4; i++) {
        double share = coat->tint[i] * (i == 3 ? fmin(fmax(opacity, 0), 1) : 1);
        tint |= (Colour)lround(share * 255) << 8 * i;
    }
    return tint;
}

// A grid with its origin at a place in the layer, and with cells of a size in the map's pixels.
static CellGrid grid_at(const Coat *coat, double x, double y, double width, double height)
{
    Transform to_world = coat->to_world;
    return (CellGrid){.x = to_world.dx + x * to_world.xx,
                      .y = to_world.dy + y * to_world.yy,
                      .step_x = width * to_world.xx,
                      .step_y = height * to_world.yy,
                      .tint = tint_of(coat, 1),
                      .above = coat->above};
}

static void note_painted(Tiled *tiled, const Node *node, uint32_t look)
{
    int_map_set(&tiled->paint.painted, (uintptr_t)node, look);
}

static void visit_tile(void *context, uint64_t index, uint32_t gid)
{
    Chunk *chunk = context;
    Tiled *tiled = chunk->tiled;
    BackdropDraft *draft = &tiled->map->backdrop;
    uint32_t stamp = draft->passed_limit ? 0 : tiled_stamp_cell(tiled, gid, chunk->place);
    if (stamp && backdrop_has_room(draft, draft->cell_count + chunk->cells->count + 1,
                                   LIMIT_BACKDROP_CELLS, "tiles")) {
        ARRAY_PUSH(chunk->cells, (Cell){chunk->column + (int64_t)index % chunk->width,
                                        chunk->row + (int64_t)index / chunk->width, stamp});
    }
}

// `node` is a finite layer itself, or one chunk of an infinite one. The walk for walls reports
// data that is damaged.
static void read_cells(Tiled *tiled, const Node *layer, const Node *node, Cells *cells)
{
    Chunk chunk = {tiled,
                   node->place,
                   (int64_t)tiled_number(tiled, node, "x", 0),
                   (int64_t)tiled_number(tiled, node, "y", 0),
                   (int64_t)tiled_number(tiled, node, "width", 0),
                   cells};
    TileData data = {tiled_text(node, "data"),
                     tiled_text(layer, "encoding"),
                     tiled_text(layer, "compression"),
                     (uint64_t)chunk.width * (uint64_t)tiled_number(tiled, node, "height", 0),
                     visit_tile,
                     &chunk};
    tile_data_read(&data, &(Error){0});
}

static void paint_tiles(Tiled *tiled, const Coat *coat)
{
    const Node *chunks = tiled_list(tiled, coat->node, "chunks");
    const char *text = tiled_text(coat->node, "data");
    Cells cells = {0};
    for (uint32_t i = 0; i < chunks->count; i++) {
        read_cells(tiled, coat->node, chunks->items[i], &cells);
    }
    if (chunks->count == 0 && text[strspn(text, " \t\r\n")]) {
        read_cells(tiled, coat->node, coat->node, &cells);
    }
    const char *order = tiled_text(tiled->paint.root, "renderorder");
    CellGrid grid = grid_at(coat, 0, 0, tiled->tile_width, tiled->tile_height);
    grid.from_right = strstr(order, "left");
    grid.from_bottom = strstr(order, "up");
    backdrop_add_cells(&tiled->map->backdrop, grid, &cells);
    if (cells.count > 0) {
        note_painted(tiled, coat->node, 0);
        tiled->paint.has_painted_layer = true;
    }
    ARRAY_FREE(&cells);
}

// Moves the first copy of a repeated image back to the world's edge, and counts those that cross
// it.
static uint32_t repeat_across(double *start, double step, double side)
{
    *start -= ceil(*start / step) * step;
    return (uint32_t)fmin(fmax(ceil((side - *start) / step), 1), UINT32_MAX);
}

static void paint_image(Tiled *tiled, const Coat *coat)
{
    BackdropDraft *draft = &tiled->map->backdrop;
    Vec2 size = {0};
    uint32_t stamp = tiled_stamp_image(tiled, coat->node, &size);
    if (!stamp) {
        return;
    }
    CellGrid grid = grid_at(coat, tiled_number(tiled, coat->node, "x", 0),
                            tiled_number(tiled, coat->node, "y", 0), size.x, size.y);
    Vec2 world = tiled->map->walls.size;
    uint32_t columns = tiled_is_true(node_get(coat->node, "repeatx"))
                           ? repeat_across(&grid.x, grid.step_x, world.x)
                           : 1;
    uint32_t rows = tiled_is_true(node_get(coat->node, "repeaty"))
                        ? repeat_across(&grid.y, grid.step_y, world.y)
                        : 1;
    backdrop_add_fill(draft, grid, columns, rows, stamp);
    note_painted(tiled, coat->node, 0);
    tiled->paint.has_painted_layer = true;
}

// The stamp is measured from the object's middle, which is where its actor is. An actor's is not
// turned, since the actor's heading does that.
static void paint_object(Tiled *tiled, const Coat *coat, const Object *object)
{
    bool is_actor = tiled_is_actor(tiled, object);
    Transform placed = transform_then(object->to_layer, coat->to_world);
    Transform centred =
        transform_then(transform_shift(-object->width / 2, -object->height / 2),
                       (Transform){placed.xx, placed.xy, 0, placed.yx, placed.yy, 0});
    uint32_t stamp = tiled_stamp_object(
        tiled, object,
        is_actor ? transform_then(centred, transform_turn(-object->rotation)) : centred);
    Colour tint = tint_of(coat, tiled_number(tiled, object->node, "opacity", 1));
    if (stamp && is_actor) {
        note_painted(tiled, object->node, tiled_add_look(tiled, object->node->place, stamp, tint));
    } else if (stamp) {
        Vec2 at = transform_apply(placed, object->width / 2, object->height / 2);
        CellGrid grid = {
            .x = at.x, .y = at.y, .step_x = 1, .step_y = 1, .tint = tint, .above = coat->above};
        backdrop_add_fill(&tiled->map->backdrop, grid, 1, 1, stamp);
        note_painted(tiled, object->node, 0);
    }
}

static int compare_placed(const void *a, const void *b)
{
    const Placed *left = a, *right = b;
    return left->depth != right->depth
               ? (left->depth > right->depth ? 1 : -1)
               : (left->index > right->index) - (left->index < right->index);
}

static void paint_objects(Tiled *tiled, const Coat *coat)
{
    const Node *objects = tiled_list(tiled, coat->node, "objects");
    bool is_by_index = strcasecmp(tiled_text(coat->node, "draworder"), "index") == 0;
    Placed *order = ARENA_NEW(&tiled->arena, Placed, objects->count);
    for (uint32_t i = 0; i < objects->count; i++) {
        const Node *node = objects->items[i];
        order[i] = (Placed){node, is_by_index ? 0 : tiled_number(tiled, node, "y", 0), i};
    }
    qsort(order, objects->count, sizeof *order, compare_placed);
    for (uint32_t i = 0; i < objects->count; i++) {
        Object object = tiled_object(tiled, order[i].node);
        if (object.is_tile && is_visible(object_get(&object, "visible"))) {
            paint_object(tiled, coat, &object);
        }
        arena_reset(&tiled->scratch);
    }
}

static Coat coat_within(Tiled *tiled, const Coat *group, const Node *node)
{
    Coat coat = {
        .node = node,
        .to_world = transform_then(transform_shift(tiled_number(tiled, node, "offsetx", 0),
                                                   tiled_number(tiled, node, "offsety", 0)),
                                   group->to_world),
        .above = group->above || tiled_has_flag(node, "above", "above"),
    };
    Colour tint = tiled_colour(tiled, node, "tintcolor", 0xFFFFFFFF);
    for (int i = 0; i < 4; i++) {
        coat.tint[i] = group->tint[i] * (tint >> 8 * i & 0xFF) / 255;
    }
    coat.tint[3] *= fmin(fmax(tiled_number(tiled, node, "opacity", 1), 0), 1);
    return coat;
}

static void paint_layers(Tiled *tiled, const Coat *group)
{
    const Node *layers = tiled_list(tiled, group->node, "layers");
    for (uint32_t i = 0; i < layers->count; i++) {
        Coat coat = coat_within(tiled, group, layers->items[i]);
        const char *type = tiled_text(coat.node, "type");
        if (!is_visible(node_get(coat.node, "visible"))) {
            continue;
        }
        if (strcasecmp(type, "group") == 0) {
            paint_layers(tiled, &coat);
        } else if (strcasecmp(type, "objectgroup") == 0) {
            paint_objects(tiled, &coat);
        } else if (strcasecmp(type, "imagelayer") == 0) {
            paint_image(tiled, &coat);
        } else if (strcasecmp(type, "tilelayer") == 0 && tiled_has_tile_images(tiled)) {
            paint_tiles(tiled, &coat);
        }
    }
}

void tiled_paint(Tiled *tiled, const Node *root, Transform to_world)
{
    Binder *binder = tiled->map->binder;
    BackdropDraft *draft = &tiled->map->backdrop;
    Problems *problems = tiled->problems;
    Paint *paint = &tiled->paint;
    paint->root = root;
    binder->problems = tiled->problems = &paint->problems;

    draft->background = tiled_colour(tiled, root, "backgroundcolor", NO_COLOUR);
    paint_layers(tiled, &(Coat){.node = root, .to_world = to_world, .tint = {1, 1, 1, 1}});
    // Where a picture is missing, walls that were not drawn might not be seen at all.
    draft->shows_walls = paint->has_painted_layer && paint->missing.list.count == 0;
    if (draft->passed_limit) {
        problems_warn(&paint->problems, root->place,
                      "the map is shown without its pictures, which are past the limit of %d %s",
                      draft->limit, draft->passed_limit);
    }
    binder->problems = tiled->problems = problems;
}

bool tiled_is_painted(const Tiled *tiled, const Node *node)
{
    return int_map_get(&tiled->paint.painted, (uintptr_t)node) != INT_MAP_ABSENT;
}

uint32_t tiled_add_look(Tiled *tiled, Place place, uint32_t stamp, Colour tint)
{
    Map *map = tiled->map;
    const Art *art = map->binder->art;
    uint32_t first_free = FIRST_SCENE_LOOK;
    for (uint32_t i = 0; i < art->look_count; i++) {
        first_free = art->looks[i].number >= first_free ? art->looks[i].number + 1 : first_free;
    }
    uint32_t look = backdrop_add_look(&map->backdrop, first_free, stamp, tint);
    if (!look && binder_first_time(map->binder, (uintptr_t)&map->backdrop)) {
        problems_warn(&tiled->paint.problems, place,
                      "this actor is not drawn as its tile: with those of tiles, the scene is past "
                      "the limit of %d looks",
                      LIMIT_LOOKS);
    }
    return look;
}

void tiled_report_paint(Tiled *tiled)
{
    const Paint *paint = &tiled->paint;
    for (uint32_t i = 0; i < paint->problems.list.count; i++) {
        const Problem *problem = &paint->problems.list.items[i];
        problems_warn(tiled->problems, problem->place, "%s", problem->message);
    }
    const Problem *first = paint->missing.list.items;
    if (paint->missing.list.count == 1) {
        problems_warn(tiled->problems, first->place, "%s; the map is shown without it",
                      first->message);
    } else if (paint->missing.list.count > 1) {
        problems_warn(tiled->problems, first->place,
                      "%s; the map is shown without it, and without %u more", first->message,
                      paint->missing.warning_count - 1);
    }
}
