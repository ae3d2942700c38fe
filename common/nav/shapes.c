// In the grid a placed shape is {owner, spared}, and a wall is {NO_SLOT, its index}.

#include "nav/shapes.h"

#include <assert.h>

#include "geometry/trig.h"

static Box bounds_of(const Vec2 *points, uint32_t count, float thickness)
{
    // A fence's round ends are drawn outside their circles.
    return box_grow(box_of_points(points, count), thickness * 0.511f);
}

Shapes nav_shapes_make(Vec2 world_size, const WallChunk *walls, uint32_t wall_count)
{
    Shapes shapes = {.grid = box_grid_make(world_size)};
    for (uint32_t i = 0; i < wall_count; i++) {
        for (uint32_t j = 0; j < walls[i].solid_count; j++) {
            const Outline *wall = &walls[i].solids[j];
            Box bounds = bounds_of(wall->points, wall->count, wall->thickness);
            box_grid_add(&shapes.grid, (GridItem){bounds, NO_SLOT, shapes.walls.count});
            ARRAY_PUSH(&shapes.walls, wall);
        }
    }
    return shapes;
}

void nav_shapes_free(Shapes *shapes)
{
    for (uint32_t i = 0; i < shapes->placed.count; i++) {
        ARRAY_FREE(&shapes->placed.items[i].points);
    }
    ARRAY_FREE(&shapes->draft.points);
    ARRAY_FREE(&shapes->placed);
    ARRAY_FREE(&shapes->walls);
    int_map_free(&shapes->by_owner);
    int_map_free(&shapes->first_sparing);
    box_grid_free(&shapes->grid);
}

Shape *nav_shapes_of(const Shapes *shapes, Slot owner)
{
    uint32_t index = int_map_get(&shapes->by_owner, owner);
    return index == INT_MAP_ABSENT ? NULL : &shapes->placed.items[index];
}

const Shape *nav_shapes_sparing(const Shapes *shapes, Slot walker)
{
    return nav_shapes_of(shapes, int_map_get(&shapes->first_sparing, walker));
}

bool nav_shapes_draft(Shapes *shapes, Slot owner, const Outline *outline, Vec2 position,
                      float heading, Slot spared)
{
    Shape *draft = &shapes->draft;
    Vec2 direction = outline->aligned ? trig_direction(heading) : (Vec2){1, 0};
    ARRAY_RESIZE(&draft->points, outline->count);
    for (uint32_t i = 0; i < outline->count; i++) {
        draft->points.items[i] = vec2_add(position, vec2_rotate(outline->points[i], direction));
    }
    draft->thickness = outline->thickness;
    draft->bounds = bounds_of(draft->points.items, outline->count, outline->thickness);
    draft->owner = owner;
    draft->spared = spared;

    const Shape *old = nav_shapes_of(shapes, owner);
    bool same = old && old->spared == spared && old->thickness == outline->thickness &&
                old->points.count == outline->count;
    for (uint32_t i = 0; same && i < outline->count; i++) {
        same = vec2_equal(old->points.items[i], draft->points.items[i]);
    }
    return !same;
}

static void enlist(Shapes *shapes, Shape *shape)
{
    box_grid_add(&shapes->grid, (GridItem){shape->bounds, shape->owner, shape->spared});
    shape->next_sparing = shape->previous_sparing = NO_SLOT;
    if (shape->spared != NO_SLOT) {
        Shape *next = nav_shapes_of(shapes, int_map_get(&shapes->first_sparing, shape->spared));
        if (next) {
            shape->next_sparing = next->owner;
            next->previous_sparing = shape->owner;
        }
        int_map_set(&shapes->first_sparing, shape->spared, shape->owner);
    }
}

static void delist(Shapes *shapes, const Shape *shape)
{
    box_grid_remove(&shapes->grid, (GridItem){shape->bounds, shape->owner, shape->spared});
    if (shape->spared == NO_SLOT) {
        return;
    }
    Shape *next = nav_shapes_of(shapes, shape->next_sparing);
    Shape *previous = nav_shapes_of(shapes, shape->previous_sparing);
    if (next) {
        next->previous_sparing = shape->previous_sparing;
    }
    if (previous) {
        previous->next_sparing = shape->next_sparing;
    } else if (next) {
        int_map_set(&shapes->first_sparing, shape->spared, next->owner);
    } else {
        int_map_remove(&shapes->first_sparing, shape->spared);
    }
}

void nav_shapes_commit(Shapes *shapes)
{
    Shape *shape = nav_shapes_of(shapes, shapes->draft.owner);
    if (shape) {
        delist(shapes, shape);
    } else {
        int_map_set(&shapes->by_owner, shapes->draft.owner, shapes->placed.count);
        ARRAY_PUSH(&shapes->placed, (Shape){0});
        shape = &shapes->placed.items[shapes->placed.count - 1];
    }
    // The old shape's memory serves for the next draft.
    Shape old = *shape;
    *shape = shapes->draft;
    shapes->draft = old;
    enlist(shapes, shape);
}

void nav_shapes_remove(Shapes *shapes, Slot owner)
{
    uint32_t index = int_map_get(&shapes->by_owner, owner);
    assert(index != INT_MAP_ABSENT);
    delist(shapes, &shapes->placed.items[index]);
    ARRAY_FREE(&shapes->placed.items[index].points);
    int_map_remove(&shapes->by_owner, owner);
    ARRAY_SWAP_REMOVE(&shapes->placed, index);
    if (index < shapes->placed.count) {
        int_map_set(&shapes->by_owner, shapes->placed.items[index].owner, index);
    }
}

typedef struct Finding {
    Slot walker;
    SortKeys *found;
} Finding;

static bool note_shape(void *context, const GridItem *item)
{
    Finding *finding = context;
    if (item->owner == NO_SLOT || finding->walker == NO_SLOT ||
        (item->owner != finding->walker && item->part != finding->walker)) {
        ARRAY_PUSH(finding->found, (uint64_t)item->owner << 32 | item->part);
    }
    return false;
}

void nav_shapes_find(const Shapes *shapes, Box box, Slot walker, SortKeys *found)
{
    found->count = 0;
    box_grid_search(&shapes->grid, box, note_shape, &(Finding){walker, found});
    nav_sort_keys(found);
}

Outline nav_shapes_outline(const Shapes *shapes, uint64_t found)
{
    const Shape *shape = nav_shapes_of(shapes, (Slot)(found >> 32));
    if (!shape) {
        return *shapes->walls.items[(uint32_t)found];
    }
    return (Outline){
        .points = shape->points.items, .count = shape->points.count, .thickness = shape->thickness};
}
