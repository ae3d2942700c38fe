// Finds the actors that a viewpoint has to think about this tick.
//
// Most actors near a viewpoint were near it last tick too, and have no news. The grid holds each
// actor's last two positions, so it can pass over those without asking what the connection knows:
// it reports only those that crossed a boundary or have something to tell.
//
// Actors stay in their cells for several ticks, while searches widen by how far any can have gone.

#pragma once

#include "common/array.h"
#include "common/ids.h"
#include "common/vec2.h"
#include "common/workers.h"

typedef struct Tracks Tracks;
typedef ARRAY(Slot) Slots;
typedef ARRAY(float) Coordinates;

enum {
    GRID_LEVEL_COUNT = 12
};

typedef struct GridMember {
    Vec2 position;
    Slot slot;
    uint32_t cell;
} GridMember;

// The actors whose cull distances are within a factor of two, in cells of a size to suit them.
typedef struct GridLevel {
    ARRAY(GridMember) members;
    float reach_squared, core_squared; // the longest leaving and the shortest entering distance
    Vec2 cells_per_cm;
    uint32_t columns, rows;
    ARRAY(uint32_t) starts; // for each cell, row by row, an index into the sorted arrays
} GridLevel;

typedef struct TrackGrid {
    GridLevel levels[GRID_LEVEL_COUNT];
    // Sorted by level and cell, an array for each field so that several are tested at once.
    Slots slots;
    Coordinates x, y, previous_x, previous_y;
    ARRAY(float) enter_squared, leave_squared;
    ARRAY(int32_t) has_news;
    uint32_t count;

    float step_cm, drift_cm; // the most that any member has moved in this tick, and since the sort
    // Whether nothing has moved or had news in this tick, and whether the arrays show that already.
    bool is_still, shows_stillness;
    bool is_newly_sorted;
} TrackGrid;

void track_grid_clear(TrackGrid *grid);
void track_grid_add(TrackGrid *grid, Slot slot, Vec2 position, float enter_squared,
                    float leave_squared);
void track_grid_sort(TrackGrid *grid, Vec2 world_size);

// Call for every tick, with the longest step that any member took.
void track_grid_note_tick(TrackGrid *grid, float step_cm, bool has_news);
// Whether it is time to clear, add and sort again.
bool track_grid_has_drifted(const TrackGrid *grid);
// Call before a tick's searches.
void track_grid_refresh(TrackGrid *grid, const Tracks *tracks, const Motion *motions,
                        Workers *workers);
void track_grid_free(TrackGrid *grid);

// Appends the actors that came within entering distance of the viewpoint or went out of leaving
// distance, and those within leaving distance that have news. With no previous viewpoint, all that
// are within entering distance have just come.
void track_grid_find(const TrackGrid *grid, Vec2 viewpoint, const Vec2 *previous, Slots *found);
