// The free ground for bodies of one radius, as tiles that are built when they are first needed.
//
// A tile is a function of the shapes near it and of nothing else, so a mesh is only a cache: any
// tile can be dropped between searches, and no answer changes.

#pragma once

#include "nav/layout.h"
#include "nav/shapes.h"
#include "nav/tile.h"

// What all meshes build their tiles from, and with.
typedef struct TileBuilder {
    Shapes shapes;
    Layout layout;
    Slot walker; // shapes that are not in its way are left out
    SortKeys found;
    Loop loop;
    Snap snap;
    Faces faces;
    size_t tile_bytes; // held by all meshes
    uint64_t last_serial;
} TileBuilder;

typedef struct Mesh {
    TileBuilder *builder;
    float growth_cm;
    Rect ground; // the world, less the growth; empty unless min is below max both ways
    ARRAY(Tile *) tiles;
    IntMap tile_index;
} Mesh;

Mesh nav_mesh_make(TileBuilder *builder, Vec2 world_size, float growth_cm);
void nav_mesh_free(Mesh *mesh);

// Goes on to the next square that has some of the mesh's ground.
bool nav_mesh_next(const Mesh *mesh, SquareWalk *walk, Square *square);
// Of such a square. It is built, and valid until the mesh is freed.
Tile *nav_mesh_tile(Mesh *mesh, Square square);

// These have tiles built anew when next needed: those that touch the rectangle, and those that a
// shape within the bounds could touch.
void nav_mesh_invalidate(Mesh *mesh, Rect rect);
void nav_mesh_invalidate_near(Mesh *mesh, Box bounds);

// Finds the seam's twin, and builds the tile that it is in.
void nav_mesh_join_seam(Mesh *mesh, Seam *seam);

// The twin of a side that is not a wall.
static inline Place nav_mesh_cross(Mesh *mesh, Place place)
{
    if (place.side->across >= 0) {
        return (Place){place.tile, &place.tile->sides[place.side->across]};
    }
    Seam *seam = &place.tile->seams[ACROSS_SEAM - place.side->across];
    if (!seam->twin.tile || seam->twin.tile->serial != seam->twin_serial) {
        nav_mesh_join_seam(mesh, seam);
    }
    return seam->twin;
}
