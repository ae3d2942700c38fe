// Keeps tiles by square, and takes each from shapes to cells: grow, snap, triangulate, merge.

#include "nav/mesh.h"

#include <assert.h>

#include "base/memory.h"

Mesh nav_mesh_make(TileBuilder *builder, Vec2 world_size, float growth_cm)
{
    int32_t inset = lattice_round((double)growth_cm * LATTICE_PER_CM);
    Rect ground = {{inset, inset},
                   {(int32_t)(world_size.x * LATTICE_PER_CM) - inset,
                    (int32_t)(world_size.y * LATTICE_PER_CM) - inset}};
    return (Mesh){.builder = builder, .growth_cm = growth_cm, .ground = ground};
}

void nav_mesh_free(Mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->tiles.count; i++) {
        Tile *tile = mesh->tiles.items[i];
        mesh->builder->tile_bytes -= sizeof *tile + tile->capacity_bytes;
        free(tile->cells);
        free(tile);
    }
    ARRAY_FREE(&mesh->tiles);
    int_map_free(&mesh->tile_index);
}

static Rect ground_in(const Mesh *mesh, Square square)
{
    Rect rect = square_rect(square);
    return (Rect){rect_clamp(rect, mesh->ground.min), rect_clamp(rect, mesh->ground.max)};
}

bool nav_mesh_next(const Mesh *mesh, SquareWalk *walk, Square *square)
{
    while (nav_layout_next(walk, square)) {
        Rect rect = ground_in(mesh, *square);
        if (rect.min.x < rect.max.x && rect.min.y < rect.max.y) {
            return true;
        }
    }
    return false;
}

static void build_tile(const Mesh *mesh, Square square, Tile *tile)
{
    TileBuilder *builder = mesh->builder;
    Rect rect = ground_in(mesh, square);
    Box box = {point_to_cm(rect.min), point_to_cm(rect.max)};
    nav_shapes_find(&builder->shapes, box_grow(box, nav_growth_reach_cm(mesh->growth_cm)),
                    builder->walker, &builder->found);
    tile->serial = ++builder->last_serial;
    nav_snap_begin(&builder->snap, rect);
    for (uint32_t i = 0; i < builder->found.count; i++) {
        Outline outline = nav_shapes_outline(&builder->shapes, builder->found.items[i]);
        nav_grow(&outline, mesh->growth_cm, &builder->loop);
        if (!nav_snap_add(&builder->snap, &builder->loop)) {
            tile->cell_count = tile->seam_count = 0;
            return;
        }
    }
    SquareWalk walk;
    nav_layout_walk(&builder->layout, rect, &walk);
    for (Square neighbour; nav_layout_next(&walk, &neighbour);) {
        if (neighbour.side < square.side) {
            nav_snap_add_corners(&builder->snap, ground_in(mesh, neighbour));
        }
    }
    nav_snap_finish(&builder->snap, mesh->ground);
    nav_faces_triangulate(&builder->faces, &builder->snap);
    nav_faces_merge(&builder->faces);
    builder->tile_bytes -= tile->capacity_bytes;
    nav_tile_fill(tile, &builder->snap, &builder->faces);
    builder->tile_bytes += tile->capacity_bytes;
}

// No two squares, even of different sizes, have the same centre.
static uint64_t tile_key(Square square)
{
    return (uint64_t)(square.min.y + square.side / 2) << 32 |
           (uint32_t)(square.min.x + square.side / 2);
}

Tile *nav_mesh_tile(Mesh *mesh, Square square)
{
    uint32_t index = int_map_get(&mesh->tile_index, tile_key(square));
    if (index == INT_MAP_ABSENT) {
        index = mesh->tiles.count;
        int_map_set(&mesh->tile_index, tile_key(square), index);
        ARRAY_PUSH(&mesh->tiles, MEMORY_NEW(Tile));
        mesh->builder->tile_bytes += sizeof(Tile);
    }
    Tile *tile = mesh->tiles.items[index];
    if (tile->serial == 0) {
        build_tile(mesh, square, tile);
    }
    return tile;
}

void nav_mesh_invalidate(Mesh *mesh, Rect rect)
{
    SquareWalk walk;
    nav_layout_walk(&mesh->builder->layout, rect, &walk);
    for (Square square; nav_layout_next(&walk, &square);) {
        uint32_t index = int_map_get(&mesh->tile_index, tile_key(square));
        if (index != INT_MAP_ABSENT) {
            mesh->tiles.items[index]->serial = 0;
        }
    }
}

void nav_mesh_invalidate_near(Mesh *mesh, Box bounds)
{
    // A little more than a tile looks for, since the two round differently.
    float reach_cm = nav_growth_reach_cm(mesh->growth_cm) + 0.25f;
    nav_mesh_invalidate(mesh, rect_from_cm(box_grow(bounds, reach_cm)));
}

void nav_mesh_join_seam(Mesh *mesh, Seam *seam)
{
    // The other tile is on the side's right.
    Point from = seam->side->at, to = side_next(seam->side)->at;
    Point beyond = {lattice_min(from.x, to.x) - (to.y < from.y),
                    lattice_min(from.y, to.y) - (to.x > from.x)};
    Tile *tile = nav_mesh_tile(mesh, nav_layout_square_at(&mesh->builder->layout, beyond));
    uint32_t i = 0;
    while (i < tile->seam_count && !(point_equal(tile->seams[i].side->at, to) &&
                                     point_equal(side_next(tile->seams[i].side)->at, from))) {
        i++;
    }
    assert(i < tile->seam_count);
    seam->twin = (Place){tile, tile->seams[i].side};
    seam->twin_serial = tile->serial;
}
