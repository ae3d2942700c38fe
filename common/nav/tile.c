// Copies faces into a tile.

#include "nav/tile.h"

#include <assert.h>

#include "base/memory.h"
#include "nav/pockets.h"

static void make_room(Tile *tile, const Snap *snap, const Faces *faces)
{
    size_t side_count = 0, seam_count = 0;
    for (uint32_t h = 0; h < faces->edges.count; h++) {
        side_count += faces->edges.items[h].next != NO_INDEX;
    }
    for (uint32_t i = 0; i < snap->fragments.count; i++) {
        seam_count += snap->fragments.items[i].across == ACROSS_SEAM;
    }
    size_t most_cells = side_count / 3, slot_count = snap->vertices.count + side_count;
    size_t bytes = most_cells * (sizeof(Cell) + sizeof(Rect)) + seam_count * sizeof(Seam) +
                   side_count * sizeof(Side) + slot_count * sizeof(uint32_t) + snap->vertices.count;
    if (bytes > tile->capacity_bytes) {
        tile->cells = memory_resize(tile->cells, bytes, 1);
        tile->capacity_bytes = bytes;
    }
    tile->seams = (Seam *)(tile->cells + most_cells);
    tile->bounds = (Rect *)(tile->seams + seam_count);
    tile->sides = (Side *)(tile->bounds + most_cells);
    tile->roots = (uint32_t *)(tile->sides + side_count);
    tile->passages = tile->roots + snap->vertices.count;
    tile->corner_uses = (uint8_t *)(tile->roots + slot_count);
    memset(tile->roots, 0xFF, slot_count * sizeof(uint32_t));
}

// Returns the number of sides so far. A copied half-edge has no `next`, and its `previous` is the
// index of its side.
static int32_t copy_face(Tile *tile, const Snap *snap, Faces *faces, int32_t h, int32_t first_side)
{
    HalfEdge *edges = faces->edges.items;
    int32_t cell = (int32_t)tile->cell_count++, index = first_side;
    Rect bounds = {edges[h].at, edges[h].at};
    while (edges[h].next != NO_INDEX) {
        HalfEdge *edge = &edges[h];
        int32_t across = 0;
        if (h < faces->first_diagonal) {
            across = snap->fragments.items[h / 2].across;
            if (across == ACROSS_SEAM) {
                across -= (int32_t)tile->seam_count;
                tile->seams[tile->seam_count++] = (Seam){.side = &tile->sides[index]};
            }
        } else if (edges[h ^ 1].next == NO_INDEX) {
            across = edges[h ^ 1].previous;
            tile->sides[across].across = index;
        }
        int32_t corner = snap->vertices.items[edge->vertex].on_obstacle ? edge->vertex : NO_INDEX;
        tile->sides[index] = (Side){edge->at, across, corner, sizeof(Side), cell, false, false};
        bounds = rect_include(bounds, edge->at);
        h = edge->next;
        edge->next = NO_INDEX;
        edge->previous = index++;
    }
    tile->sides[index - 1].bytes_to_next = (first_side - (index - 1)) * (int32_t)sizeof(Side);
    tile->cells[cell] = (Cell){first_side, false, NO_INDEX, 0};
    tile->bounds[cell] = bounds;
    return index;
}

void nav_tile_fill(Tile *tile, const Snap *snap, Faces *faces)
{
    make_room(tile, snap, faces);
    tile->cell_count = tile->seam_count = 0;
    int32_t side_count = 0;
    for (int32_t h = 0; h < (int32_t)faces->edges.count; h++) {
        if (faces->edges.items[h].next != NO_INDEX) {
            side_count = copy_face(tile, snap, faces, h, side_count);
        }
    }
    assert(tile->sides + side_count == (Side *)tile->roots); // every side was in a face
    tile->side_count = (uint32_t)side_count;
    nav_pockets_find(tile, snap->vertices.count);
}
