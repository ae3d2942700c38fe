// Keeps tiles by column and row, and takes each from shapes to cells: grow, snap, triangulate,
// merge.

#include "world/nav/mesh.h"

#include <assert.h>

#include "common/memory.h"

enum {
    USUAL_TILE_SIDE = 1600 * LATTICE_PER_CM,
    LEAST_TILE_SIDE = USUAL_TILE_SIDE / 64,
    MOST_MEAN_TILE_CORNERS = 1000,
};

// A map with very small cells gets smaller tiles, so that a change to one stays cheap.
static int32_t choose_tile_side(const Shapes *shapes, Vec2 world_size)
{
    double area = (double)world_size.x * world_size.y * LATTICE_PER_CM * LATTICE_PER_CM;
    int32_t side = USUAL_TILE_SIDE;
    while (side > LEAST_TILE_SIDE &&
           (double)shapes->wall_corner_count * side * side > area * MOST_MEAN_TILE_CORNERS) {
        side /= 2;
    }
    return side;
}

Mesh nav_mesh_make(Workshop *workshop, Vec2 world_size, float growth_cm)
{
    int32_t side = choose_tile_side(&workshop->shapes, world_size);
    int32_t inset = lattice_round((double)growth_cm * LATTICE_PER_CM);
    Rect ground = {{inset, inset},
                   {(int32_t)(world_size.x * LATTICE_PER_CM) - inset,
                    (int32_t)(world_size.y * LATTICE_PER_CM) - inset}};
    Rect grid = {{inset / side, inset / side},
                 {(ground.max.x - 1) / side, (ground.max.y - 1) / side}};
    bool has_ground = inset < ground.max.x && inset < ground.max.y;
    return (Mesh){.workshop = workshop,
                  .growth_cm = growth_cm,
                  .ground = ground,
                  .tile_side = side,
                  .grid = has_ground ? grid : (Rect){{0, 0}, {-1, -1}}};
}

void nav_mesh_free(Mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->tiles.count; i++) {
        Tile *tile = mesh->tiles.items[i];
        mesh->workshop->tile_bytes -= sizeof *tile + tile->capacity_bytes;
        free(tile->cells);
        free(tile);
    }
    ARRAY_FREE(&mesh->tiles);
    int_map_free(&mesh->tile_index);
}

Rect nav_mesh_span(const Mesh *mesh, Rect rect)
{
    int32_t side = mesh->tile_side;
    return (Rect){{lattice_max((rect.min.x - 1) / side, mesh->grid.min.x),
                   lattice_max((rect.min.y - 1) / side, mesh->grid.min.y)},
                  {lattice_min(rect.max.x / side, mesh->grid.max.x),
                   lattice_min(rect.max.y / side, mesh->grid.max.y)}};
}

Rect nav_mesh_tile_rect(const Mesh *mesh, int32_t column, int32_t row)
{
    int32_t side = mesh->tile_side;
    return (Rect){rect_clamp(mesh->ground, (Point){column * side, row * side}),
                  rect_clamp(mesh->ground, (Point){(column + 1) * side, (row + 1) * side})};
}

static void build_tile(const Mesh *mesh, Tile *tile)
{
    Workshop *shop = mesh->workshop;
    Rect rect = nav_mesh_tile_rect(mesh, tile->column, tile->row);
    Box box = {point_to_cm(rect.min), point_to_cm(rect.max)};
    nav_shapes_find(&shop->shapes, box_grow(box, nav_growth_reach_cm(mesh->growth_cm)),
                    shop->walker, &shop->found);
    tile->is_built = true;
    nav_snap_begin(&shop->snap, rect);
    for (uint32_t i = 0; i < shop->found.count; i++) {
        Outline outline = nav_shapes_outline(&shop->shapes, shop->found.items[i]);
        nav_grow(&outline, mesh->growth_cm, &shop->loop);
        if (!nav_snap_add(&shop->snap, &shop->loop)) {
            tile->cell_count = tile->seam_code_count = 0;
            return;
        }
    }
    nav_snap_finish(&shop->snap, mesh->ground);
    nav_faces_triangulate(&shop->faces, &shop->snap);
    nav_faces_merge(&shop->faces);
    shop->tile_bytes -= tile->capacity_bytes;
    nav_tile_fill(tile, &shop->snap, &shop->faces);
    shop->tile_bytes += tile->capacity_bytes;
}

static uint64_t tile_key(int32_t column, int32_t row)
{
    return (uint64_t)row << 32 | (uint32_t)column;
}

Tile *nav_mesh_tile(Mesh *mesh, int32_t column, int32_t row)
{
    uint32_t index = int_map_get(&mesh->tile_index, tile_key(column, row));
    if (index == INT_MAP_ABSENT) {
        Tile *fresh = MEMORY_NEW(Tile);
        fresh->column = column;
        fresh->row = row;
        index = mesh->tiles.count;
        int_map_set(&mesh->tile_index, tile_key(column, row), index);
        ARRAY_PUSH(&mesh->tiles, fresh);
        mesh->workshop->tile_bytes += sizeof *fresh;
    }
    Tile *tile = mesh->tiles.items[index];
    if (!tile->is_built) {
        build_tile(mesh, tile);
    }
    return tile;
}

void nav_mesh_invalidate(Mesh *mesh, Box bounds)
{
    // A little more than a tile looks for, since the two round differently.
    Box box = box_grow(bounds, nav_growth_reach_cm(mesh->growth_cm) + 0.25f);
    Rect span = nav_mesh_span(mesh, (Rect){point_from_cm(box.min), point_from_cm(box.max)});
    if ((int64_t)(span.max.x - span.min.x) * (span.max.y - span.min.y) > mesh->tiles.count) {
        for (uint32_t i = 0; i < mesh->tiles.count; i++) {
            Tile *tile = mesh->tiles.items[i];
            tile->is_built &= !rect_contains(span, (Point){tile->column, tile->row});
        }
        return;
    }
    for (int32_t row = span.min.y; row <= span.max.y; row++) {
        for (int32_t column = span.min.x; column <= span.max.x; column++) {
            uint32_t index = int_map_get(&mesh->tile_index, tile_key(column, row));
            if (index != INT_MAP_ABSENT) {
                mesh->tiles.items[index]->is_built = false;
            }
        }
    }
}

Place nav_mesh_cross_seam(Mesh *mesh, Place place)
{
    static const Point STEPS[BORDER_COUNT] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    uint32_t code = seam_code(place.side->across), border = code % BORDER_COUNT;
    Tile *tile = place.tile->neighbours[border];
    if (!tile || !tile->is_built) {
        tile = nav_mesh_tile(mesh, place.tile->column + STEPS[border].x,
                             place.tile->row + STEPS[border].y);
        place.tile->neighbours[border] = tile;
    }
    assert((code ^ 1) < tile->seam_code_count && tile->seam_sides[code ^ 1] != NO_INDEX);
    return (Place){tile, &tile->sides[tile->seam_sides[code ^ 1]]};
}
