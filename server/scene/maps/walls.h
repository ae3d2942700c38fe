// Gathers a map's solid tiles and shapes, and cuts them into chunks that can be sent one by one.

#pragma once

#include "base/array.h"
#include "base/int_map.h"
#include "scene/description.h"

enum {
    WALL_BLOCK_TILES = 32,
    // No chunk has more corners than this, nor more edges.
    WALL_CHUNK_CORNERS = 2 * WALL_BLOCK_TILES * WALL_BLOCK_TILES + 4 * WALL_BLOCK_TILES,
    LIMIT_WALL_CORNERS = 8000000,
};

typedef struct TileBlock TileBlock;
typedef struct WallShape WallShape;

// Set the first three fields and zero the rest.
typedef struct Walls {
    Arena *arena;
    float cell;
    Vec2 size;

    ARRAY(TileBlock) blocks;
    IntMap block_index;
    ARRAY(WallShape) shapes;
    size_t corner_count;
} Walls;

// Whatever lies wholly outside the world is dropped.

// The tile at that column and row of a grid that is moved by `shift`, which is less than a cell.
void walls_add_tile(Walls *walls, Vec2 shift, int64_t column, int64_t row);
// The outline is in world coordinates, and its points must last as long as the arena.
void walls_add_shape(Walls *walls, Outline outline);

bool walls_are_past_limit(const Walls *walls);
// False if they are past the limit.
bool walls_make_chunks(Walls *walls, const WallChunk **chunks, uint32_t *count);
void walls_free(Walls *walls);
