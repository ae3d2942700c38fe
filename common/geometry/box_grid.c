// Wrapping grids of boxes, each four times as coarse as the last.

#include "geometry/box_grid.h"

#include <assert.h>

#include "base/memory.h"

enum {
    FINEST_CELL_CM = 512,
    LARGEST_SIDE = 256,
    // Far fewer than LARGEST_SIDE, so that no item wraps round onto itself.
    MOST_CELLS_FOR_AN_ITEM = 16,
};

typedef struct CellRange {
    uint32_t left, top, right, bottom; // all inclusive
} CellRange;

static inline CellRange finest_cells_under(const BoxGrid *grid, Box box)
{
    Vec2 min = vec2_scale(box_clamp(grid->world, box.min), 1.0f / FINEST_CELL_CM);
    Vec2 max = vec2_scale(box_clamp(grid->world, box.max), 1.0f / FINEST_CELL_CM);
    return (CellRange){(int32_t)min.x, (int32_t)min.y, (int32_t)max.x, (int32_t)max.y};
}

static inline CellRange coarsen(CellRange finest, const GridLevel *level)
{
    return (CellRange){finest.left >> level->shift, finest.top >> level->shift,
                       finest.right >> level->shift, finest.bottom >> level->shift};
}

static inline CellRange cells_under(const BoxGrid *grid, const GridLevel *level, Box box)
{
    return coarsen(finest_cells_under(grid, box), level);
}

static GridBucket *bucket_at(const GridLevel *level, uint32_t x, uint32_t y)
{
    uint32_t mask = level->side - 1;
    return &level->buckets[(y & mask) * level->side + (x & mask)];
}

static GridLevel *level_for(BoxGrid *grid, Box box)
{
    for (int i = 0; i < BOX_GRID_LEVELS - 1; i++) {
        CellRange cells = cells_under(grid, &grid->levels[i], box);
        uint32_t count = (cells.right - cells.left + 1) * (cells.bottom - cells.top + 1);
        if (count <= MOST_CELLS_FOR_AN_ITEM) {
            return &grid->levels[i];
        }
    }
    return &grid->levels[BOX_GRID_LEVELS - 1];
}

BoxGrid box_grid_make(Vec2 world_size)
{
    BoxGrid grid = {.world = {.max = world_size}};
    for (int i = 0; i < BOX_GRID_LEVELS; i++) {
        GridLevel *level = &grid.levels[i];
        level->shift = 2 * i;
        float cells =
            float_max(world_size.x, world_size.y) / (float)(FINEST_CELL_CM << level->shift);
        level->side = 1;
        while ((float)level->side <= cells && level->side < LARGEST_SIDE) {
            level->side *= 2;
        }
    }
    return grid;
}

void box_grid_free(BoxGrid *grid)
{
    for (int i = 0; i < BOX_GRID_LEVELS; i++) {
        GridLevel *level = &grid->levels[i];
        for (uint32_t j = 0; level->buckets && j < level->side * level->side; j++) {
            ARRAY_FREE(&level->buckets[j]);
        }
        free(level->buckets);
    }
    *grid = (BoxGrid){0};
}

void box_grid_add(BoxGrid *grid, GridItem item)
{
    GridLevel *level = level_for(grid, item.bounds);
    if (!level->buckets) {
        level->buckets = memory_zeroed((size_t)level->side * level->side, sizeof(GridBucket));
    }
    CellRange cells = cells_under(grid, level, item.bounds);
    for (uint32_t y = cells.top; y <= cells.bottom; y++) {
        for (uint32_t x = cells.left; x <= cells.right; x++) {
            GridBucket *bucket = bucket_at(level, x, y);
            ARRAY_PUSH(bucket, item);
        }
    }
    grid->covered = grid->item_count > 0 ? box_join(grid->covered, item.bounds) : item.bounds;
    level->item_count++;
    grid->item_count++;
}

static void remove_from_bucket(GridBucket *bucket, GridItem item)
{
    uint32_t i = 0;
    while (i < bucket->count &&
           (bucket->items[i].owner != item.owner || bucket->items[i].part != item.part)) {
        i++;
    }
    assert(i < bucket->count);
    ARRAY_SWAP_REMOVE(bucket, i);
}

void box_grid_remove(BoxGrid *grid, GridItem item)
{
    GridLevel *level = level_for(grid, item.bounds);
    CellRange cells = cells_under(grid, level, item.bounds);
    for (uint32_t y = cells.top; y <= cells.bottom; y++) {
        for (uint32_t x = cells.left; x <= cells.right; x++) {
            remove_from_bucket(bucket_at(level, x, y), item);
        }
    }
    level->item_count--;
    grid->item_count--;
}

// The coordinates that one of a row of cells answers for. The outermost take all that lies beyond.
typedef struct Share {
    float from, until;
} Share;

static inline Share share_of(const GridLevel *level, uint32_t cell, uint32_t first, uint32_t last)
{
    float side = (float)(FINEST_CELL_CM << level->shift);
    return (Share){cell == first ? -INFINITY : (float)cell * side,
                   cell == last ? INFINITY : (float)(cell + 1) * side};
}

// An item is in many cells, and is reported by the one that answers for its least corner.
static bool search_level(const GridLevel *level, Box box, CellRange cells, GridVisitor *visit,
                         void *context)
{
    for (uint32_t y = cells.top; y <= cells.bottom; y++) {
        Share down = share_of(level, y, cells.top, cells.bottom);
        for (uint32_t x = cells.left; x <= cells.right; x++) {
            const GridBucket *bucket = bucket_at(level, x, y);
            if (bucket->count == 0) {
                continue;
            }
            Share across = share_of(level, x, cells.left, cells.right);
            for (uint32_t i = 0; i < bucket->count; i++) {
                const GridItem *item = &bucket->items[i];
                Vec2 corner = item->bounds.min;
                bool is_ours = (corner.x >= across.from) & (corner.x < across.until) &
                               (corner.y >= down.from) & (corner.y < down.until);
                if (is_ours && box_overlaps(item->bounds, box) && visit(context, item)) {
                    return true;
                }
            }
        }
    }
    return false;
}

bool box_grid_search(const BoxGrid *grid, Box box, GridVisitor *visit, void *context)
{
    if (!box_grid_may_overlap(grid, box)) {
        return false;
    }
    CellRange finest = finest_cells_under(grid, box);
    for (int i = 0; i < BOX_GRID_LEVELS; i++) {
        const GridLevel *level = &grid->levels[i];
        if (level->item_count > 0 &&
            search_level(level, box, coarsen(finest, level), visit, context)) {
            return true;
        }
    }
    return false;
}
