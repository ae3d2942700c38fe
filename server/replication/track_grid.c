#include "replication/track_grid.h"

#include <string.h>

#include "base/memory.h"
#include "replication/tracks.h"

enum {
    BLOCKS_PER_JOB = 1024,
    BLOCKS_AHEAD = 2, // of the one being filled, whose members are asked for early
};

// A viewpoint reads one run of cells in each row, so narrow cells cost nothing to visit.
static const float COLUMNS_PER_REACH = 16;
static const float ROWS_PER_REACH = 4;
static const float LONGEST_DRIFT_CM = 250;

void track_grid_clear(TrackGrid *grid)
{
    grid->needs_sorting = true;
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        grid->levels[i].members.count = 0;
        grid->levels[i].reach_squared = 0;
        grid->levels[i].core_squared = INFINITY;
    }
}

void track_grid_add(TrackGrid *grid, Slot slot, float enter_squared, float leave_squared)
{
    // A float's exponent is its logarithm. The first level takes all distances up to 512 cm.
    uint32_t bits;
    memcpy(&bits, &leave_squared, sizeof bits);
    int index = ((int)(bits >> 23) - 127) / 2 - 8;
    index = index < 0 ? 0 : index < GRID_LEVEL_COUNT ? index : GRID_LEVEL_COUNT - 1;

    GridLevel *level = &grid->levels[index];
    level->is_uniform =
        level->members.count == 0 || (level->is_uniform && leave_squared == level->reach_squared &&
                                      enter_squared == level->core_squared);
    level->reach_squared = float_max(level->reach_squared, leave_squared);
    level->core_squared = float_min(level->core_squared, enter_squared);
    ARRAY_PUSH(&level->members, slot);
}

// Cells grow until there are no more of them than members, so a large world costs nothing.
static void choose_cells(GridLevel *level, Vec2 world_size)
{
    float reach_cm = float_clamp(sqrtf(level->reach_squared), 100, LIMIT_WORLD_SIDE_CM);
    Vec2 cell = {reach_cm / COLUMNS_PER_REACH, reach_cm / ROWS_PER_REACH};
    while (ceilf(world_size.x / cell.x) * ceilf(world_size.y / cell.y) >
           (float)level->members.count) {
        cell = vec2_scale(cell, 1.25f);
    }
    level->cells_per_cm = (Vec2){1 / cell.x, 1 / cell.y};
    level->row_cm = cell.y;
    level->columns = (uint32_t)(world_size.x / cell.x) + 1;
    level->rows = (uint32_t)(world_size.y / cell.y) + 1;
}

// A counting sort of the level's slots into its blocks.
static void sort_level(TrackGrid *grid, GridLevel *level, const Vec2 *positions)
{
    ARRAY_RESERVE(&grid->cells, level->members.count);
    uint32_t *cells = grid->cells.items;
    Slot *sorted = grid->slots.items;
    uint32_t first = level->first_block * GRID_BLOCK;
    uint32_t cell_count = level->columns * level->rows;
    level->starts.count = 0;
    ARRAY_RESIZE(&level->starts, cell_count + 1);
    uint32_t *starts = level->starts.items;
    const Slot *members = level->members.items;
    for (uint32_t i = 0; i < level->members.count; i++) {
        Vec2 at = positions[members[i]];
        cells[i] = grid_row(level, at.y) * level->columns + grid_column(level, at.x);
        starts[cells[i]]++;
    }
    for (uint32_t cell = 0; cell <= cell_count; cell++) {
        first += starts[cell];
        starts[cell] = first;
    }
    for (uint32_t i = 0; i < level->members.count; i++) {
        sorted[--starts[cells[i]]] = members[i];
    }
    for (uint32_t i = starts[cell_count]; i % GRID_BLOCK != 0; i++) {
        sorted[i] = sorted[i - 1];
    }
}

static void make_room(TrackGrid *grid)
{
    if (grid->block_count > grid->block_capacity) {
        grid->block_capacity = grid->block_count + grid->block_count / 4;
        free(grid->places);
        grid->places = memory_aligned(grid->block_capacity, sizeof(GridPlaces));
    }
    ARRAY_RESIZE(&grid->reaches, grid->block_count);
    // Some reads go past the end.
    ARRAY_RESIZE(&grid->slots, (size_t)(grid->block_count + BLOCKS_AHEAD) * GRID_BLOCK);
    ARRAY_RESIZE(&grid->has_news, grid->block_count + sizeof(uint64_t));
}

static void sort(TrackGrid *grid, const Vec2 *positions, Vec2 world_size)
{
    grid->block_count = 0;
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        grid->levels[i].first_block = grid->block_count;
        grid->block_count += (grid->levels[i].members.count + GRID_BLOCK - 1) / GRID_BLOCK;
    }
    make_room(grid);
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        if (grid->levels[i].members.count > 0) {
            choose_cells(&grid->levels[i], world_size);
            sort_level(grid, &grid->levels[i], positions);
        }
    }
    grid->drift_cm = 0;
}

void track_grid_note_tick(TrackGrid *grid, float step_cm, uint32_t news)
{
    grid->any_has_news = (news & ~NEWS_COURSE) != 0;
    grid->step_cm = step_cm;
    grid->drift_cm += step_cm;
    grid->needs_sorting |= grid->drift_cm > LONGEST_DRIFT_CM;
    grid->is_still = step_cm == 0 && !grid->any_has_news;
    grid->shows_stillness &= grid->is_still;
}

// Only a level whose members differ needs more than its first block's.
static void gather_reaches(TrackGrid *grid, const GridLevel *level, const Track *tracks)
{
    uint32_t count = level->is_uniform ? 1 : (level->members.count + GRID_BLOCK - 1) / GRID_BLOCK;
    for (size_t block = level->first_block; block < level->first_block + count; block++) {
        const Slot *slots = grid->slots.items + block * GRID_BLOCK;
        GridReaches *reaches = &grid->reaches.items[block];
        for (int i = 0; i < GRID_BLOCK; i++) {
            reaches->enter_squared[i] = tracks[slots[i]].enter_squared;
            reaches->leave_squared[i] = tracks[slots[i]].leave_squared;
        }
    }
}

static void gather_positions(const Slot *slots, const Vec2 *positions, float *x, float *y)
{
#pragma GCC unroll 8
    for (uint32_t i = 0; i < GRID_BLOCK; i++) {
        memory_prefetch(&positions[slots[i + BLOCKS_AHEAD * GRID_BLOCK]]);
        Vec2 position = positions[slots[i]];
        x[i] = position.x;
        y[i] = position.y;
    }
}

static void gather_places(TrackGrid *grid, uint32_t block, const Tracks *tracks)
{
    const Slot *slots = grid->slots.items + (size_t)block * GRID_BLOCK;
    GridPlaces *places = &grid->places[block];
    if (grid->needs_sorting || grid->is_still) {
        // While the world is paused, the tracks still hold its last step.
        const Positions *previous = grid->is_still ? &tracks->positions : &tracks->previous;
        gather_positions(slots, previous->items, places->previous_x, places->previous_y);
    } else {
        memcpy(places->previous_x, places->x, sizeof places->x);
        memcpy(places->previous_y, places->y, sizeof places->y);
    }
    gather_positions(slots, tracks->positions.items, places->x, places->y);
}

static uint8_t gather_news(const TrackGrid *grid, uint32_t block, const uint16_t *news)
{
    const Slot *slots = grid->slots.items + (size_t)block * GRID_BLOCK;
    uint32_t bits = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < GRID_BLOCK; i++) {
        bits |= (uint32_t)((news[slots[i]] & ~NEWS_COURSE) != 0) << i;
    }
    return (uint8_t)bits;
}

typedef struct Gathering {
    TrackGrid *grid;
    const Tracks *tracks;
} Gathering;

static void gather(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    const Gathering *work = context;
    TrackGrid *grid = work->grid;
    uint32_t first = job * BLOCKS_PER_JOB;
    for (uint32_t block = first; block < first + BLOCKS_PER_JOB && block < grid->block_count;
         block++) {
        gather_places(grid, block, work->tracks);
        grid->has_news.items[block] =
            grid->any_has_news ? gather_news(grid, block, work->tracks->news.items) : 0;
    }
}

void track_grid_refresh(TrackGrid *grid, const Tracks *tracks, Vec2 world_size, Workers *workers)
{
    if (grid->needs_sorting) {
        sort(grid, tracks->positions.items, world_size);
        for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
            if (grid->levels[i].members.count > 0) {
                gather_reaches(grid, &grid->levels[i], tracks->items);
            }
        }
    }
    if (grid->needs_sorting || !grid->shows_stillness) {
        workers_run(workers, (grid->block_count + BLOCKS_PER_JOB - 1) / BLOCKS_PER_JOB, gather,
                    &(Gathering){grid, tracks});
    }
    grid->shows_stillness = grid->is_still;
    grid->needs_sorting = false;
}

void track_grid_free(TrackGrid *grid)
{
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        ARRAY_FREE(&grid->levels[i].members);
        ARRAY_FREE(&grid->levels[i].starts);
    }
    ARRAY_FREE(&grid->slots);
    ARRAY_FREE(&grid->cells);
    free(grid->places);
    ARRAY_FREE(&grid->reaches);
    ARRAY_FREE(&grid->has_news);
}
