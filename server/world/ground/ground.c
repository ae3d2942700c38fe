// Keeps every solid edge in one grid, to collide with, and every filled shape in another, to tell
// inside from outside.

#include "world/ground/ground.h"

#include "base/int_map.h"
#include "base/memory.h"
#include "geometry/box_grid.h"

// An actor's outline, in world coordinates.
typedef struct Shape {
    Slot owner, spared;
    bool is_filled;
    Edges edges;
} Shape;

// A grid item's owner is an index into `walls` or, from `wall_count` up, into `shapes`.
struct Ground {
    Vec2 size;
    const WallChunk *walls;
    uint32_t wall_count;
    ARRAY(Shape) shapes;
    ARRAY(uint32_t) unused_shapes;
    IntMap shape_by_slot;
    BoxGrid edge_grid, fill_grid;
};

typedef struct Question {
    const Ground *ground;
    Slot body;
    Vec2 position;
    float radius;
    OwnerTest *test; // null to pass all
    const void *test_context;
    Edges *found;
} Question;

static Box outline_bounds(const Outline *outline)
{
    return box_grow(box_of_points(outline->points, outline->count), outline->thickness / 2);
}

Ground *ground_create(Vec2 world_size, const WallChunk *walls, uint32_t wall_count)
{
    Ground *ground = MEMORY_NEW(Ground);
    *ground = (Ground){
        .size = world_size,
        .walls = walls,
        .wall_count = wall_count,
        .edge_grid = box_grid_make(world_size),
        .fill_grid = box_grid_make(world_size),
    };
    for (uint32_t i = 0; i < wall_count; i++) {
        for (uint32_t j = 0; j < walls[i].edge_count; j++) {
            box_grid_add(&ground->edge_grid, (GridItem){edge_bounds(walls[i].edges[j]), i, j});
        }
        for (uint32_t j = 0; j < walls[i].solid_count; j++) {
            box_grid_add(&ground->fill_grid, (GridItem){outline_bounds(&walls[i].solids[j]), i, j});
        }
    }
    return ground;
}

void ground_destroy(Ground *ground)
{
    if (!ground) {
        return;
    }
    for (uint32_t i = 0; i < ground->shapes.count; i++) {
        ARRAY_FREE(&ground->shapes.items[i].edges);
    }
    ARRAY_FREE(&ground->shapes);
    ARRAY_FREE(&ground->unused_shapes);
    int_map_free(&ground->shape_by_slot);
    box_grid_free(&ground->edge_grid);
    box_grid_free(&ground->fill_grid);
    free(ground);
}

Vec2 ground_size(const Ground *ground)
{
    return ground->size;
}

// Adds all of a shape's items to the grids, or removes them.
static void change_grids(Ground *ground, uint32_t index, void (*change)(BoxGrid *, GridItem))
{
    const Shape *shape = &ground->shapes.items[index];
    uint32_t owner = ground->wall_count + index;
    Box bounds = edge_bounds(shape->edges.items[0]);
    for (uint32_t i = 0; i < shape->edges.count; i++) {
        change(&ground->edge_grid, (GridItem){edge_bounds(shape->edges.items[i]), owner, i});
        bounds = box_include(bounds, shape->edges.items[i].b);
    }
    if (shape->is_filled) {
        change(&ground->fill_grid, (GridItem){bounds, owner, 0});
    }
}

void ground_remove(Ground *ground, Slot owner)
{
    uint32_t index = int_map_get(&ground->shape_by_slot, owner);
    if (index != INT_MAP_ABSENT) {
        change_grids(ground, index, box_grid_remove);
        int_map_remove(&ground->shape_by_slot, owner);
        ARRAY_PUSH(&ground->unused_shapes, index);
    }
}

void ground_place(Ground *ground, Slot owner, const Outline *outline, Vec2 position, float heading,
                  Slot spared)
{
    ground_remove(ground, owner);
    if (!outline->solid || outline->count == 0) {
        return;
    }
    uint32_t index = ground->shapes.count;
    if (ground->unused_shapes.count > 0) {
        index = ground->unused_shapes.items[--ground->unused_shapes.count];
    } else {
        ARRAY_RESIZE(&ground->shapes, index + 1);
    }
    Shape *shape = &ground->shapes.items[index];
    shape->owner = owner;
    shape->spared = spared;
    shape->is_filled = outline->thickness == 0;
    shape->edges.count = 0;
    outline_append_edges(outline, position, heading, &shape->edges);
    int_map_set(&ground->shape_by_slot, owner, index);
    change_grids(ground, index, box_grid_add);
}

// Null for an item of the map's walls.
static const Shape *shape_of(const Ground *ground, const GridItem *item)
{
    return item->owner < ground->wall_count
               ? NULL
               : &ground->shapes.items[item->owner - ground->wall_count];
}

static bool spares(const Shape *shape, Slot body)
{
    return body != NO_SLOT && (shape->owner == body || shape->spared == body);
}

// Null if the edge is not in the asker's way.
static const Edge *edge_of(const Question *question, const GridItem *item)
{
    const Shape *shape = shape_of(question->ground, item);
    if (!shape) {
        return &question->ground->walls[item->owner].edges[item->part];
    }
    bool passes = !question->test || question->test(question->test_context, shape->owner);
    return passes && !spares(shape, question->body) ? &shape->edges.items[item->part] : NULL;
}

static bool is_within_world(const Ground *ground, Box box)
{
    return box.min.x >= 0 && box.min.y >= 0 && box.max.x <= ground->size.x &&
           box.max.y <= ground->size.y;
}

static bool stop_at_any(void *context, const GridItem *item)
{
    (void)context;
    (void)item;
    return true;
}

bool ground_is_near(const Ground *ground, Box box)
{
    return !is_within_world(ground, box) ||
           box_grid_search(&ground->edge_grid, box, stop_at_any, NULL);
}

static bool collect_edge(void *context, const GridItem *item)
{
    Question *question = context;
    const Edge *edge = edge_of(question, item);
    if (edge) {
        ARRAY_PUSH(question->found, *edge);
    }
    return false;
}

Barriers ground_some_barriers(const Ground *ground, Box box, Slot body, OwnerTest *test,
                              const void *context, Edges *scratch)
{
    scratch->count = 0;
    if (box_grid_may_overlap(&ground->edge_grid, box)) {
        Question question = {.ground = ground,
                             .body = body,
                             .test = test,
                             .test_context = context,
                             .found = scratch};
        box_grid_search(&ground->edge_grid, box, collect_edge, &question);
    }
    return (Barriers){ground->size, scratch->items, scratch->count};
}

Barriers ground_barriers(const Ground *ground, Box box, Slot body, Edges *scratch)
{
    return ground_some_barriers(ground, box, body, NULL, NULL, scratch);
}

Motion ground_slide(const Ground *ground, Ball ball, Edges *scratch)
{
    float reach = edge_slide_reach(vec2_length(ball.motion.velocity), ball.radius);
    Box box = box_around(ball.motion.position, (Vec2){reach, reach});
    if (!is_within_world(ground, box)) {
        // The wall may move the ball before it takes its step.
        Vec2 start = box_clamp((Box){.max = ground->size}, ball.motion.position);
        box = box_grow((Box){start, start}, reach + ball.radius);
    }
    Barriers barriers = ground_barriers(ground, box, ball.slot, scratch);
    return edge_slide(ball.motion, ball.radius, &barriers);
}

Vec2 ground_foresight(const Ground *ground, Ball ball, float foresight_s, EdgeTurn *turn,
                      Edges *scratch)
{
    Box box = edge_foresight_bounds(ball.motion, ball.radius, foresight_s);
    Barriers barriers = ground_barriers(ground, box, ball.slot, scratch);
    if (!turn && barriers.edge_count == 0 && is_within_world(ground, box)) {
        return (Vec2){0};
    }
    return edge_foresight(ball.motion, ball.radius, foresight_s, &barriers, turn);
}

float ground_clearance(const Ground *ground, Ball ball, float most_cm, Edges *scratch)
{
    float reach = ball.radius + most_cm + 1;
    Box box = box_around(ball.motion.position, (Vec2){reach, reach});
    Barriers barriers = ground_barriers(ground, box, ball.slot, scratch);
    return float_min(edge_clearance(ball.motion.position, ball.radius, &barriers), most_cm);
}

static bool stop_at_overlap(void *context, const GridItem *item)
{
    const Question *question = context;
    const Edge *edge = edge_of(question, item);
    return edge && edge_distance(*edge, question->position) < question->radius;
}

static bool stop_if_inside(void *context, const GridItem *item)
{
    const Question *question = context;
    const Shape *shape = shape_of(question->ground, item);
    if (!shape) {
        const Outline *solid = &question->ground->walls[item->owner].solids[item->part];
        return outline_contains(solid, (Vec2){0}, 0, question->position);
    }
    bool inside = false;
    for (uint32_t i = 0; i < shape->edges.count; i++) {
        inside ^= edge_crosses_ray(shape->edges.items[i], question->position);
    }
    return inside && !spares(shape, question->body);
}

typedef struct Sorting {
    Question question;
    ARRAY(uint32_t) enclosing_owners;
    Edges *enclosing;
} Sorting;

static uint32_t owner_or_map(const Ground *ground, const GridItem *item)
{
    return shape_of(ground, item) ? item->owner : UINT32_MAX;
}

static bool is_enclosing(const Sorting *sorting, const GridItem *item)
{
    for (uint32_t i = 0; i < sorting->enclosing_owners.count; i++) {
        if (sorting->enclosing_owners.items[i] == owner_or_map(sorting->question.ground, item)) {
            return true;
        }
    }
    return false;
}

static bool collect_enclosing(void *context, const GridItem *item)
{
    Sorting *sorting = context;
    if (!is_enclosing(sorting, item) && stop_if_inside(&sorting->question, item)) {
        ARRAY_PUSH(&sorting->enclosing_owners, owner_or_map(sorting->question.ground, item));
    }
    return false;
}

static bool sort_edge(void *context, const GridItem *item)
{
    Sorting *sorting = context;
    Question question = sorting->question;
    question.found = is_enclosing(sorting, item) ? sorting->enclosing : question.found;
    return collect_edge(&question, item);
}

uint32_t ground_sort_edges(const Ground *ground, Box box, Vec2 position, Slot body,
                           Edges *enclosing, Edges *others)
{
    enclosing->count = others->count = 0;
    Sorting sorting = {{.ground = ground, .body = body, .position = position, .found = others},
                       .enclosing = enclosing};
    box_grid_search(&ground->fill_grid, (Box){position, position}, collect_enclosing, &sorting);
    box_grid_search(&ground->edge_grid, box, sort_edge, &sorting);
    uint32_t count = sorting.enclosing_owners.count;
    ARRAY_FREE(&sorting.enclosing_owners);
    return count;
}

bool ground_is_filled(const Ground *ground, Vec2 point, Slot body)
{
    Question question = {.ground = ground, .body = body, .position = point};
    return box_grid_search(&ground->fill_grid, (Box){point, point}, stop_if_inside, &question);
}

bool ground_is_free(const Ground *ground, Vec2 position, float radius, Slot body)
{
    Question question = {.ground = ground, .body = body, .position = position, .radius = radius};
    Box box = box_around(position, (Vec2){radius, radius});
    return is_within_world(ground, box) &&
           !box_grid_search(&ground->edge_grid, box, stop_at_overlap, &question) &&
           !ground_is_filled(ground, position, body);
}
