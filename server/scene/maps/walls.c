// Solid tiles are bits in blocks of 32 by 32, made only where there is one, so that empty ground
// costs nothing. A block becomes one chunk: rectangles that cover its bits, and the runs of sides
// that face free ground. Sides between solid tiles are left out, so nothing catches on a seam.

#include "scene/maps/walls.h"

#include <string.h>

#include "base/hash.h"

enum {
    SIDE = WALL_BLOCK_TILES
};

struct TileBlock {
    Vec2 shift;
    int32_t x, y; // in blocks
    uint32_t rows[SIDE];
};

struct WallShape {
    Outline outline;
    Box bounds;
    uint64_t square; // of the block that its middle is in
    uint32_t order;
};

typedef struct Draft {
    ARRAY(Outline) solids;
    ARRAY(Edge) edges;
    ARRAY(WallChunk) chunks;
} Draft;

static uint64_t block_key(Vec2 shift, int32_t x, int32_t y)
{
    return hash_bytes((uint64_t)(uint32_t)y << 32 | (uint32_t)x, &shift, sizeof shift);
}

void walls_add_tile(Walls *walls, Vec2 shift, int64_t column, int64_t row)
{
    double left = (double)column * walls->cell + shift.x, top = (double)row * walls->cell + shift.y;
    double margin = walls->cell / 1024;
    if (left + walls->cell <= 0 || top + walls->cell <= 0 || left + margin >= walls->size.x ||
        top + margin >= walls->size.y) {
        return;
    }
    // A shifted grid starts at column and row -1.
    int32_t x = (int32_t)((column + SIDE) / SIDE - 1), y = (int32_t)((row + SIDE) / SIDE - 1);
    uint64_t key = block_key(shift, x, y);
    uint32_t index = int_map_get(&walls->block_index, key);
    if (index == INT_MAP_ABSENT) {
        index = walls->blocks.count;
        int_map_set(&walls->block_index, key, index);
        ARRAY_PUSH(&walls->blocks, (TileBlock){.shift = shift, .x = x, .y = y});
    }
    walls->blocks.items[index].rows[(row + SIDE) % SIDE] |= 1U << (column + SIDE) % SIDE;
}

void walls_add_shape(Walls *walls, Outline outline)
{
    walls->corner_count += outline.count;
    Box bounds = {outline.points[0], outline.points[0]};
    for (uint32_t i = 1; i < outline.count; i++) {
        bounds = box_include(bounds, outline.points[i]);
    }
    bounds = box_grow(bounds, outline.thickness / 2);
    Box world = {{0, 0}, walls->size};
    if (box_overlaps(bounds, world)) {
        Vec2 middle = box_clamp(world, vec2_lerp(bounds.min, bounds.max, 0.5f));
        float side = walls->cell * SIDE;
        uint64_t square = (uint64_t)(middle.y / side) << 32 | (uint64_t)(middle.x / side);
        outline.solid = true;
        ARRAY_PUSH(&walls->shapes, (WallShape){outline, bounds, square, walls->shapes.count});
    }
}

// Each block will come to one rectangle or more.
bool walls_are_past_limit(const Walls *walls)
{
    return walls->corner_count + (size_t)walls->blocks.count * 4 > LIMIT_WALL_CORNERS;
}

static Vec2 corner_of(const Walls *walls, const TileBlock *block, int column, int row)
{
    return (Vec2){(float)(block->x * SIDE + column) * walls->cell + block->shift.x,
                  (float)(block->y * SIDE + row) * walls->cell + block->shift.y};
}

// The lowest run of set bits.
static uint32_t first_run(uint32_t bits)
{
    return bits & ~(bits + (bits & -bits));
}

static void cover_block(Walls *walls, const TileBlock *block, Draft *draft)
{
    uint32_t left[SIDE];
    memcpy(left, block->rows, sizeof left);
    for (int top = 0; top < SIDE; top++) {
        while (left[top]) {
            uint32_t run = first_run(left[top]);
            int bottom = top;
            for (; bottom < SIDE && (left[bottom] & run) == run; bottom++) {
                left[bottom] &= ~run;
            }
            int from = __builtin_ctz(run), to = from + __builtin_popcount(run);
            const Vec2 corners[] = {
                corner_of(walls, block, from, top), corner_of(walls, block, to, top),
                corner_of(walls, block, to, bottom), corner_of(walls, block, from, bottom)};
            const Vec2 *kept = arena_copy(walls->arena, corners, sizeof corners);
            ARRAY_PUSH(&draft->solids, (Outline){.points = kept, .count = 4, .solid = true});
            walls->corner_count += 4;
        }
    }
}

// A block's rows, or its columns, with the neighbouring blocks' nearest at either end.
static void gather_lines(const Walls *walls, const TileBlock *block, bool columns,
                         uint32_t lines[SIDE + 2])
{
    for (int step = -1; step <= 1; step++) {
        uint64_t key = block_key(block->shift, block->x + (columns ? step : 0),
                                 block->y + (columns ? 0 : step));
        uint32_t index = int_map_get(&walls->block_index, key);
        int first = step < 0 ? SIDE - 1 : 0, last = step > 0 ? 0 : SIDE - 1;
        for (int line = first; index != INT_MAP_ABSENT && line <= last; line++) {
            const uint32_t *rows = walls->blocks.items[index].rows;
            uint32_t bits = columns ? 0 : rows[line];
            for (int row = 0; columns && row < SIDE; row++) {
                bits |= (rows[row] >> line & 1) << row;
            }
            lines[1 + step * SIDE + line] = bits;
        }
    }
}

static void trace_block(const Walls *walls, const TileBlock *block, bool columns, Draft *draft)
{
    uint32_t lines[SIDE + 2] = {0};
    gather_lines(walls, block, columns, lines);
    for (int face = 0; face < 2 * SIDE; face++) {
        int line = face / 2, far = face % 2, across = line + far;
        for (uint32_t open = lines[1 + line] & ~lines[line + 2 * far]; open;
             open ^= first_run(open)) {
            int from = __builtin_ctz(open), to = from + __builtin_popcount(first_run(open));
            Vec2 a = corner_of(walls, block, columns ? across : from, columns ? from : across);
            Vec2 b = corner_of(walls, block, columns ? across : to, columns ? to : across);
            // The world's own edge is a wall already.
            if (columns ? a.x > 0 && a.x < walls->size.x : a.y > 0 && a.y < walls->size.y) {
                bool forward = columns == (far == 1);
                ARRAY_PUSH(&draft->edges, (Edge){forward ? a : b, forward ? b : a, 0});
            }
        }
    }
}

static void close_chunk(Walls *walls, Draft *draft, Box bounds)
{
    WallChunk chunk = {
        .bounds = bounds,
        .solids =
            arena_copy(walls->arena, draft->solids.items, draft->solids.count * sizeof(Outline)),
        .solid_count = draft->solids.count,
        .edges = arena_copy(walls->arena, draft->edges.items, draft->edges.count * sizeof(Edge)),
        .edge_count = draft->edges.count,
    };
    ARRAY_PUSH(&draft->chunks, chunk);
    draft->solids.count = draft->edges.count = 0;
}

static int compare_shapes(const void *a, const void *b)
{
    const WallShape *left = a, *right = b;
    if (left->square != right->square) {
        return left->square < right->square ? -1 : 1;
    }
    return left->order < right->order ? -1 : left->order > right->order;
}

// A shape stays whole, in a chunk whose bounds grow to hold it.
static void chunk_shapes(Walls *walls, Draft *draft)
{
    const WallShape *shapes = walls->shapes.items;
    for (uint32_t first = 0, next = 0; first < walls->shapes.count; first = next) {
        Box bounds = shapes[first].bounds;
        for (uint32_t corners = 0;
             next < walls->shapes.count && shapes[next].square == shapes[first].square &&
             corners + shapes[next].outline.count <= WALL_CHUNK_CORNERS;
             next++) {
            Outline outline = shapes[next].outline;
            corners += outline.count;
            bounds =
                box_include(box_include(bounds, shapes[next].bounds.min), shapes[next].bounds.max);
            ARRAY_PUSH(&draft->solids, outline);
            for (uint32_t i = 0; i + (outline.thickness > 0) < outline.count; i++) {
                ARRAY_PUSH(&draft->edges,
                           (Edge){outline.points[i], outline.points[(i + 1) % outline.count],
                                  outline.thickness / 2});
            }
        }
        close_chunk(walls, draft, bounds);
    }
}

static int compare_blocks(const void *a, const void *b)
{
    const TileBlock *left = *(const TileBlock *const *)a, *right = *(const TileBlock *const *)b;
    return left->y != right->y   ? left->y - right->y
           : left->x != right->x ? left->x - right->x
                                 : (left > right) - (left < right);
}

bool walls_make_chunks(Walls *walls, const WallChunk **chunks, uint32_t *count)
{
    // By place, so that how a map's tiles are stored changes nothing.
    const TileBlock **blocks = ARENA_NEW(walls->arena, const TileBlock *, walls->blocks.count);
    for (uint32_t i = 0; i < walls->blocks.count; i++) {
        blocks[i] = &walls->blocks.items[i];
    }
    qsort(blocks, walls->blocks.count, sizeof *blocks, compare_blocks);

    Draft draft = {0};
    bool fine = !walls_are_past_limit(walls);
    for (uint32_t i = 0; fine && i < walls->blocks.count; i++) {
        cover_block(walls, blocks[i], &draft);
        trace_block(walls, blocks[i], false, &draft);
        trace_block(walls, blocks[i], true, &draft);
        close_chunk(
            walls, &draft,
            (Box){corner_of(walls, blocks[i], 0, 0), corner_of(walls, blocks[i], SIDE, SIDE)});
        fine = walls->corner_count <= LIMIT_WALL_CORNERS;
    }
    if (fine && walls->shapes.count > 0) {
        qsort(walls->shapes.items, walls->shapes.count, sizeof(WallShape), compare_shapes);
        chunk_shapes(walls, &draft);
    }
    *count = draft.chunks.count;
    *chunks = arena_copy(walls->arena, draft.chunks.items, *count * sizeof(WallChunk));
    ARRAY_FREE(&draft.solids);
    ARRAY_FREE(&draft.edges);
    ARRAY_FREE(&draft.chunks);
    return fine;
}

void walls_free(Walls *walls)
{
    ARRAY_FREE(&walls->blocks);
    ARRAY_FREE(&walls->shapes);
    int_map_free(&walls->block_index);
}
