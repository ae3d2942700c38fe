// The actors that are relevant by distance, sorted by where they are, for track_search.h.
//
// Actors stay in their cells for several ticks, while searches widen by how far any can have gone.

#pragma once

#include "base/array.h"
#include "base/ids.h"
#include "geometry/vec2.h"
#include "os/workers.h"

typedef struct Tracks Tracks;
typedef ARRAY(Slot) Slots;

enum {
    GRID_LEVEL_COUNT = 12,
    GRID_BLOCK = 8, // members that are stored and tested together; a byte has a bit for each
};

// The actors whose cull distances are within a factor of two, in cells of a size to suit them.
typedef struct GridLevel {
    Slots members;
    float reach_squared, core_squared; // the longest leaving and the shortest entering distance
    bool is_uniform;                   // every member has just those two
    Vec2 cells_per_cm;
    float row_cm;
    uint32_t columns, rows;
    uint32_t first_block;
    ARRAY(uint32_t) starts; // for each cell, row by row, an index into the sorted slots
} GridLevel;

typedef struct GridPlaces {
    float x[GRID_BLOCK], y[GRID_BLOCK], previous_x[GRID_BLOCK], previous_y[GRID_BLOCK];
} GridPlaces;

typedef struct GridReaches {
    float enter_squared[GRID_BLOCK], leave_squared[GRID_BLOCK];
} GridReaches;

typedef struct TrackGrid {
    GridLevel levels[GRID_LEVEL_COUNT];
    // By level and cell. A level's last block is filled up with repeats of its last member.
    Slots slots;
    // The rest have an item for each block.
    GridPlaces *places;
    ARRAY(GridReaches) reaches; // of a uniform level, only the first block's are set
    Bytes has_news;             // other than a new course
    uint32_t block_count, block_capacity;

    float step_cm, drift_cm; // the most that any member has moved in this tick, and since the sort
    // Whether nothing has moved or had news in this tick, and whether the blocks show that already.
    bool is_still, shows_stillness;
    bool any_has_news, needs_sorting;
    ARRAY(uint32_t) cells; // of each member, while they are sorted
} TrackGrid;

void track_grid_clear(TrackGrid *grid);
void track_grid_add(TrackGrid *grid, Slot slot, float enter_squared, float leave_squared);

// Call for every tick, with the longest step that any member took, and the news of them all.
void track_grid_note_tick(TrackGrid *grid, float step_cm, uint32_t news);
// Call before a tick's searches.
void track_grid_refresh(TrackGrid *grid, const Tracks *tracks, Vec2 world_size, Workers *workers);
void track_grid_free(TrackGrid *grid);

// What lies outside the world counts as being in the nearest cell.
static inline uint32_t grid_column(const GridLevel *level, float x)
{
    return (uint32_t)(int32_t)float_clamp(x * level->cells_per_cm.x, 0,
                                          (float)(level->columns - 1));
}

static inline uint32_t grid_row(const GridLevel *level, float y)
{
    return (uint32_t)(int32_t)float_clamp(y * level->cells_per_cm.y, 0, (float)(level->rows - 1));
}
