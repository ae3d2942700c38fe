// Bodies sorted by place, one array for each field, so that neighbours lie side by side.
//
// The plane is cut into rows of one height. Each row is cut, between its first body and its last,
// into as many cells as it has bodies, so empty ground costs nothing. The sort is stable, and its
// result is the same on any number of threads.

#pragma once

#include "base/array.h"
#include "geometry/vec2.h"
#include "os/workers.h"

enum {
    // The sorted arrays may be read this far past their end, so that the widest vector fits.
    GRID_PADDING = 16
};

// The grid only carries `id` and `traits` along.
typedef struct GridEntry {
    Motion motion;
    uint32_t id, traits;
} GridEntry;

// An entry whose motion is kept elsewhere, by its id.
typedef struct GridLink {
    uint32_t id, traits;
} GridLink;

typedef struct GridInput {
    float row_height_cm, height_cm; // what lies above 0 or below the height joins the nearest row
    const Motion *motions;
    const GridLink *links;
    uint32_t link_count;
    const GridEntry *entries;
    uint32_t entry_count;
} GridInput;

// Indices into the sorted arrays, or rows: from `first` up to, but not including, `end`.
typedef struct Span {
    uint32_t first, end;
} Span;

typedef struct GridRow {
    Span span;
    float left_cm, cells_per_cm;
} GridRow;

// A zeroed grid is empty.
typedef struct Grid {
    uint32_t count;
    float *x, *y, *vx, *vy;
    uint32_t *id, *traits;

    float rows_per_cm;
    ARRAY(GridRow) rows;
    uint32_t *cell_ends; // a row's cells have the same indices as its bodies

    uint32_t capacity;
    GridEntry *by_row;
    uint32_t *keys;
    ARRAY(uint32_t) row_cursors; // for each share of the input, for each row
} Grid;

void grid_sort(Grid *grid, const GridInput *input, Workers *workers);
void grid_free(Grid *grid);

// The memory that the sort works in is the caller's until the next sort, as up to six columns of a
// float for each body.
float *grid_spare_column(const Grid *grid, uint32_t column);

static inline GridEntry grid_entry(const Grid *grid, uint32_t i)
{
    return (GridEntry){
        {{grid->x[i], grid->y[i]}, {grid->vx[i], grid->vy[i]}}, grid->id[i], grid->traits[i]};
}

// The whole part of `place`, kept from 0 to count - 1.
static inline uint32_t grid_clamp(float place, uint32_t count)
{
    return (uint32_t)(int32_t)float_clamp(place, 0, (float)(int32_t)(count - 1));
}

static inline uint32_t grid_cell(const GridRow *row, float x)
{
    uint32_t cell_count = row->span.end - row->span.first;
    return row->span.first + grid_clamp((x - row->left_cm) * row->cells_per_cm, cell_count);
}

// The rows that hold everything from `top` to `bottom`.
static inline Span grid_rows_between(const Grid *grid, float top, float bottom)
{
    if (grid->count == 0) {
        return (Span){0, 0};
    }
    return (Span){grid_clamp(top * grid->rows_per_cm, grid->rows.count),
                  grid_clamp(bottom * grid->rows_per_cm, grid->rows.count) + 1};
}

// A box round some of a row's entries, unless they lie beyond the height.
static inline Box grid_bounds(const Grid *grid, uint32_t row, Span span)
{
    // They are in the order of their cells, and in none within a cell.
    float cell_cm = 1 / grid->rows.items[row].cells_per_cm, row_cm = 1 / grid->rows_per_cm;
    return (Box){{grid->x[span.first] - cell_cm, (float)row * row_cm},
                 {grid->x[span.end - 1] + cell_cm, (float)(row + 1) * row_cm}};
}

// Everything in the row from `left` to `right`, and a little more.
static inline Span grid_span_between(const Grid *grid, uint32_t row_index, float left, float right)
{
    const GridRow *row = &grid->rows.items[row_index];
    if (row->span.first == row->span.end) {
        return row->span;
    }
    uint32_t first_cell = grid_cell(row, left);
    return (Span){first_cell == row->span.first ? first_cell : grid->cell_ends[first_cell - 1],
                  grid->cell_ends[grid_cell(row, right)]};
}
