// The free ground for bodies of one radius, as tiles that are built when they are first needed.
//
// A tile is a function of the shapes near it and of nothing else, so a mesh is only a cache: any
// tile can be dropped between searches, and no answer changes.

#pragma once

#include "world/nav/shapes.h"
#include "world/nav/tile.h"

// What all meshes build their tiles from, and with.
typedef struct Workshop {
    Shapes shapes;
    Slot walker; // shapes that are not in its way are left out
    SortKeys found;
    Loop loop;
    Snap snap;
    Faces faces;
    size_t tile_bytes; // held by all meshes
} Workshop;

typedef struct Mesh {
    Workshop *workshop;
    float growth_cm;
    Rect ground; // the world, less the growth; empty unless min is below max both ways
    int32_t tile_side;
    Rect grid; // the columns and rows that have some of the ground
    ARRAY(Tile *) tiles;
    IntMap tile_index;
} Mesh;

Mesh nav_mesh_make(Workshop *workshop, Vec2 world_size, float growth_cm);
void nav_mesh_free(Mesh *mesh);

// The columns and rows of the tiles that touch the rectangle. Min is above max if there are none.
Rect nav_mesh_span(const Mesh *mesh, Rect rect);
Rect nav_mesh_tile_rect(const Mesh *mesh, int32_t column, int32_t row);
// Built, and valid until the mesh is freed.
Tile *nav_mesh_tile(Mesh *mesh, int32_t column, int32_t row);

// Has the tiles that a shape within these bounds could touch built anew when next needed.
void nav_mesh_invalidate(Mesh *mesh, Box bounds);

Place nav_mesh_cross_seam(Mesh *mesh, Place place);

// The twin of a side that is not a wall.
static inline Place nav_mesh_cross(Mesh *mesh, Place place)
{
    if (place.side->across < 0) {
        return nav_mesh_cross_seam(mesh, place);
    }
    return (Place){place.tile, &place.tile->sides[place.side->across]};
}
