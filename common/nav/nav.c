// Keeps a mesh for each radius in step with the shapes, and hands queries to the planner.

#include "nav/nav.h"

#include "base/memory.h"
#include "nav/changes.h"
#include "nav/planner.h"

// Past either of these, all meshes are dropped, and built again as far as they are needed.
static const size_t MOST_TILE_BYTES = 256 << 20;
static const uint32_t MOST_MESHES = 256;

struct Nav {
    Vec2 world_size;
    TileBuilder builder;
    ARRAY(Mesh) meshes;
    Changes changes;
    Planner planner;
    ARRAY(Vec2) corners;
};

// A neighbour's tile changes too, since it has a vertex for each corner on its border.
static void note_new_squares(void *context, Rect square)
{
    Nav *nav = context;
    for (uint32_t i = 0; i < nav->meshes.count; i++) {
        nav_mesh_invalidate(&nav->meshes.items[i], square);
    }
}

Nav *nav_create(Vec2 world_size, const WallChunk *walls, uint32_t wall_count)
{
    Nav *nav = MEMORY_NEW(Nav);
    nav->world_size = world_size;
    nav->builder.shapes = nav_shapes_make(world_size, walls, wall_count);
    nav->builder.walker = NO_SLOT;
    nav->changes.grid = box_grid_make(world_size);
    nav->builder.layout = nav_layout_make(world_size);
    for (uint32_t i = 0; i < nav->builder.shapes.walls.count; i++) {
        const Outline *wall = nav->builder.shapes.walls.items[i];
        nav_layout_add(&nav->builder.layout, wall->points, wall->count, true);
    }
    nav_layout_settle(&nav->builder.layout, note_new_squares, nav);
    return nav;
}

static void drop_meshes(Nav *nav)
{
    for (uint32_t i = 0; i < nav->meshes.count; i++) {
        nav_mesh_free(&nav->meshes.items[i]);
    }
    ARRAY_FREE(&nav->meshes);
}

void nav_destroy(Nav *nav)
{
    if (!nav) {
        return;
    }
    drop_meshes(nav);
    nav_shapes_free(&nav->builder.shapes);
    nav_layout_free(&nav->builder.layout);
    ARRAY_FREE(&nav->builder.found);
    ARRAY_FREE(&nav->builder.loop);
    nav_snap_free(&nav->builder.snap);
    nav_faces_free(&nav->builder.faces);
    nav_changes_free(&nav->changes);
    nav_planner_free(&nav->planner);
    ARRAY_FREE(&nav->corners);
    free(nav);
}

static void note_change(Nav *nav, const Shape *shape)
{
    nav_changes_add(&nav->changes, shape);
    for (uint32_t i = 0; i < nav->meshes.count; i++) {
        nav_mesh_invalidate_near(&nav->meshes.items[i], shape->bounds);
    }
}

// Either may be null.
static void note_replacement(Nav *nav, const Shape *old, const Shape *fresh)
{
    Layout *layout = &nav->builder.layout;
    if (old) {
        note_change(nav, old);
        nav_layout_remove(layout, old->points.items, old->points.count);
    }
    if (fresh) {
        note_change(nav, fresh);
        nav_layout_add(layout, fresh->points.items, fresh->points.count, false);
    }
    nav_layout_settle(layout, note_new_squares, nav);
}

void nav_place(Nav *nav, Slot owner, const Outline *outline, Vec2 position, float heading,
               Slot spared)
{
    assert(owner != NO_SLOT); // which stands for the walls
    Shapes *shapes = &nav->builder.shapes;
    if (outline->count == 0) {
        nav_remove(nav, owner);
    } else if (nav_shapes_draft(shapes, owner, outline, position, heading, spared)) {
        note_replacement(nav, nav_shapes_of(shapes, owner), &shapes->draft);
        nav_shapes_commit(shapes);
    }
}

void nav_remove(Nav *nav, Slot owner)
{
    const Shape *old = nav_shapes_of(&nav->builder.shapes, owner);
    if (old) {
        note_replacement(nav, old, NULL);
        nav_shapes_remove(&nav->builder.shapes, owner);
    }
}

static Mesh *mesh_for(Nav *nav, float radius)
{
    if (nav->builder.tile_bytes > MOST_TILE_BYTES || nav->meshes.count > MOST_MESHES) {
        drop_meshes(nav);
    }
    float growth_cm = nav_growth_cm(radius);
    for (uint32_t i = 0; i < nav->meshes.count; i++) {
        if (nav->meshes.items[i].growth_cm == growth_cm) {
            return &nav->meshes.items[i];
        }
    }
    ARRAY_PUSH(&nav->meshes, nav_mesh_make(&nav->builder, nav->world_size, growth_cm));
    return &nav->meshes.items[nav->meshes.count - 1];
}

// The tiles under the shapes that a walker ignores are built without them for its search alone.
static void invalidate_ignored(const Nav *nav, Mesh *mesh, Slot walker)
{
    const Shapes *shapes = &nav->builder.shapes;
    const Shape *own = nav_shapes_of(shapes, walker);
    if (own) {
        nav_mesh_invalidate_near(mesh, own->bounds);
    }
    for (const Shape *shape = nav_shapes_sparing(shapes, walker); shape;
         shape = nav_shapes_of(shapes, shape->next_sparing)) {
        nav_mesh_invalidate_near(mesh, shape->bounds);
    }
}

// Above any slot, so that no real owner has it.
static Slot extra_owner(uint32_t index)
{
    return NO_SLOT - 1 - index;
}

// The layout stays as it is, so only the tiles under them are built again.
static void add_extras(Nav *nav, Mesh *mesh, const Edge *extras, uint32_t count)
{
    Shapes *shapes = &nav->builder.shapes;
    for (uint32_t i = 0; i < count; i++) {
        Edge edge = extras[i];
        assert(edge.radius > 0);
        const Vec2 ends[] = {edge.a, edge.b};
        const Outline fence = {ends, 2, .thickness = 2 * edge.radius};
        nav_shapes_draft(shapes, extra_owner(i), &fence, (Vec2){0}, 0, NO_SLOT);
        nav_mesh_invalidate_near(mesh, shapes->draft.bounds);
        nav_shapes_commit(shapes);
    }
}

static void remove_extras(Nav *nav, Mesh *mesh, uint32_t count)
{
    Shapes *shapes = &nav->builder.shapes;
    for (uint32_t i = 0; i < count; i++) {
        nav_mesh_invalidate_near(mesh, nav_shapes_of(shapes, extra_owner(i))->bounds);
        nav_shapes_remove(shapes, extra_owner(i));
    }
}

NavPath nav_find_path_round(Nav *nav, NavQuery query, const Edge *extras, uint32_t extra_count)
{
    assert(query.radius >= 0 && nav->builder.walker == NO_SLOT);
    Mesh *mesh = mesh_for(nav, query.radius);
    nav->builder.walker = query.walker;
    invalidate_ignored(nav, mesh, query.walker);
    add_extras(nav, mesh, extras, extra_count);
    NavPath path = nav_plan(&nav->planner, mesh, nav->world_size, query);
    remove_extras(nav, mesh, extra_count);
    invalidate_ignored(nav, mesh, query.walker);
    nav->builder.walker = NO_SLOT;
    return path;
}

NavPath nav_find_path(Nav *nav, NavQuery query)
{
    return nav_find_path_round(nav, query, NULL, 0);
}

const char *nav_result_text(NavResult result)
{
    static const char *const TEXTS[] = {
        [NAV_FOUND] = "there is a path",
        [NAV_START_OUTSIDE] = "the start is outside the world",
        [NAV_START_BLOCKED] =
            "the start is inside an obstacle, or too near one or the world's edge",
        [NAV_GOAL_OUTSIDE] = "the goal is outside the world",
        [NAV_GOAL_BLOCKED] = "the goal is inside an obstacle, or too near one or the world's edge",
        [NAV_NO_WAY] = "no way leads from the start to the goal",
        [NAV_GAVE_UP] = "the search ran out of steps",
    };
    return TEXTS[result];
}

void nav_forget_changes(Nav *nav)
{
    nav_changes_clear(&nav->changes);
}

bool nav_has_changes(const Nav *nav)
{
    return nav->changes.list.count > 0;
}

bool nav_changed_near(const Nav *nav, Box box, float radius, Slot walker)
{
    return nav_changes_matter(&nav->changes, box,
                              (Question){walker, .reach_cm = nav_growth_reach_cm(radius)});
}

bool nav_changed_along(const Nav *nav, const Vec2 *points, uint32_t count, float radius,
                       Slot walker)
{
    for (uint32_t i = count > 1; nav_has_changes(nav) && i < count; i++) {
        Vec2 from = points[i > 0 ? i - 1 : 0], to = points[i];
        Question line = {walker, nav_growth_reach_cm(radius), from, vec2_subtract(to, from)};
        if (nav_changes_matter(&nav->changes, box_include((Box){from, from}, to), line)) {
            return true;
        }
    }
    return false;
}

static void visit_tile(Nav *nav, const Tile *tile, NavCellVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < tile->cell_count; i++) {
        const Side *first = &tile->sides[tile->cells[i].first_side], *side = first;
        nav->corners.count = 0;
        do {
            ARRAY_PUSH(&nav->corners, point_to_cm(side->at));
            side = side_next(side);
        } while (side != first);
        visit(context, nav->corners.items, nav->corners.count);
    }
}

void nav_visit_cells(Nav *nav, Box box, float radius, NavCellVisitor *visit, void *context)
{
    Mesh *mesh = mesh_for(nav, radius);
    SquareWalk walk;
    nav_layout_walk(&nav->builder.layout, rect_from_cm(box), &walk);
    for (Square square; nav_mesh_next(mesh, &walk, &square);) {
        const Tile *tile = nav_mesh_tile(mesh, square);
        if (visit) {
            visit_tile(nav, tile, visit, context);
        }
    }
}
