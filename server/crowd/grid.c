// Two counting sorts. The first streams the input into rows. The second orders one row at a time,
// which fits the processor's nearest cache however large the crowd is. Each works out its keys in
// a loop of their own, so that counting does not wait on arithmetic.

#include "crowd/grid.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

typedef struct Sort {
    Grid *grid;
    const GridInput *input;
    uint32_t share_count;
} Sort;

enum {
    COLUMN_COUNT = 8,
    // In words. Columns that began at one place in a page would fight over the same few lines of
    // the cache, since they are used in step.
    PAGE = 1024,
    STAGGER = 112,
    PREFETCH_DISTANCE = 5,
};

static void reserve(Grid *grid, uint32_t count)
{
    if (count <= grid->capacity) {
        return;
    }
    free(grid->x);
    free(grid->by_row);
    grid->capacity = (count + count / 16) / PAGE * PAGE + PAGE;
    grid->by_row = memory_zeroed(grid->capacity + PREFETCH_DISTANCE, sizeof(GridEntry));

    _Static_assert((int)STAGGER >= (int)GRID_PADDING, "the stagger is also the padding");
    size_t stride = (size_t)grid->capacity + STAGGER;
    grid->x = memory_zeroed(COLUMN_COUNT * stride, sizeof(float));
    grid->y = grid->x + stride;
    grid->vx = grid->y + stride;
    grid->vy = grid->vx + stride;
    grid->id = (uint32_t *)(grid->vy + stride);
    grid->traits = grid->id + stride;
    grid->cell_ends = grid->traits + stride;
    grid->keys = grid->cell_ends + stride;
}

// The input is the links and then the entries. Each thread takes one share of it.
static Span share_of(const Sort *sort, uint32_t share)
{
    uint64_t count = sort->grid->count;
    return (Span){(uint32_t)(count * share / sort->share_count),
                  (uint32_t)(count * (share + 1) / sort->share_count)};
}

static inline GridEntry entry_at(const GridInput *input, uint32_t index)
{
    if (index >= input->link_count) {
        return input->entries[index - input->link_count];
    }
    GridLink link = input->links[index];
    return (GridEntry){input->motions[link.id], link.id, link.traits};
}

static void count_share(void *context, uint32_t share, uint32_t thread)
{
    (void)thread;
    const Sort *sort = context;
    const Grid grid = *sort->grid;
    const GridInput input = *sort->input;
    const Span span = share_of(sort, share);
    uint32_t *counts = &grid.row_cursors.items[(size_t)share * grid.rows.count];
    for (uint32_t i = span.first; i < span.end; i++) {
        float y = entry_at(&input, i).motion.position.y;
        grid.keys[i] = grid_clamp(y * grid.rows_per_cm, grid.rows.count);
    }
    for (uint32_t i = span.first; i < span.end; i++) {
        counts[grid.keys[i]]++;
    }
}

static void place_share(void *context, uint32_t share, uint32_t thread)
{
    (void)thread;
    const Sort *sort = context;
    const Grid grid = *sort->grid;
    const GridInput input = *sort->input;
    const Span span = share_of(sort, share);
    uint32_t *cursors = &grid.row_cursors.items[(size_t)share * grid.rows.count];
    for (uint32_t i = span.first; i < span.end; i++) {
        GridEntry *place = &grid.by_row[cursors[grid.keys[i]]++];
        // There are more rows than the processor can follow by itself.
        memory_prefetch_to_write(place + PREFETCH_DISTANCE);
        *place = entry_at(&input, i);
    }
}

// Turns each share's counts into where its entries start.
static void lay_out_rows(Grid *grid, uint32_t share_count)
{
    uint32_t next = 0;
    for (uint32_t row = 0; row < grid->rows.count; row++) {
        uint32_t first = next;
        for (uint32_t share = 0; share < share_count; share++) {
            uint32_t *cursor = &grid->row_cursors.items[(size_t)share * grid->rows.count + row];
            uint32_t count = *cursor;
            *cursor = next;
            next += count;
        }
        grid->rows.items[row] = (GridRow){.span = {first, next}};
    }
    assert(next == grid->count);
}

static void cut_into_cells(GridRow *row, const GridEntry *by_row)
{
    float left = by_row[row->span.first].motion.position.x;
    float right = left;
    for (uint32_t i = row->span.first; i < row->span.end; i++) {
        left = float_min(left, by_row[i].motion.position.x);
        right = float_max(right, by_row[i].motion.position.x);
    }
    row->left_cm = left;
    row->cells_per_cm = (float)(row->span.end - row->span.first) / (right - left + 1);
}

static void prefetch_columns(const Grid *grid, uint32_t at)
{
    memory_prefetch_to_write(&grid->x[at]);
    memory_prefetch_to_write(&grid->y[at]);
    memory_prefetch_to_write(&grid->vx[at]);
    memory_prefetch_to_write(&grid->vy[at]);
    memory_prefetch_to_write(&grid->id[at]);
    memory_prefetch_to_write(&grid->traits[at]);
}

static void sort_row(void *context, uint32_t row_index, uint32_t thread)
{
    (void)thread;
    const Grid grid = *(const Grid *)context;
    const Span span = grid.rows.items[row_index].span;
    if (span.first == span.end) {
        return;
    }
    cut_into_cells(&grid.rows.items[row_index], grid.by_row);
    const GridRow row = grid.rows.items[row_index];

    // A cell's counter holds its size, then its start, and once it is filled its end.
    memset(&grid.cell_ends[span.first], 0, (span.end - span.first) * sizeof(uint32_t));
    for (uint32_t i = span.first; i < span.end; i++) {
        grid.keys[i] = grid_cell(&row, grid.by_row[i].motion.position.x);
    }
    for (uint32_t i = span.first; i < span.end; i++) {
        grid.cell_ends[grid.keys[i]]++;
        // The columns are about to be written in no order that the processor could foresee.
        if (i % (CACHE_LINE_BYTES / sizeof(float)) == 0) {
            prefetch_columns(&grid, i);
        }
    }
    for (uint32_t cell = span.first, next = span.first; cell < span.end; cell++) {
        uint32_t size = grid.cell_ends[cell];
        grid.cell_ends[cell] = next;
        next += size;
    }
    for (uint32_t i = span.first; i < span.end; i++) {
        const GridEntry entry = grid.by_row[i];
        uint32_t at = grid.cell_ends[grid.keys[i]]++;
        grid.x[at] = entry.motion.position.x;
        grid.y[at] = entry.motion.position.y;
        grid.vx[at] = entry.motion.velocity.x;
        grid.vy[at] = entry.motion.velocity.y;
        grid.id[at] = entry.id;
        grid.traits[at] = entry.traits;
    }
}

void grid_sort(Grid *grid, const GridInput *input, Workers *workers)
{
    grid->count = input->link_count + input->entry_count;
    grid->rows.count = 0;
    if (grid->count == 0) {
        return;
    }
    assert(input->row_height_cm > 0 && input->height_cm >= 0);
    reserve(grid, grid->count);
    grid->rows_per_cm = 1 / input->row_height_cm;
    ARRAY_RESIZE(&grid->rows, (uint32_t)(input->height_cm * grid->rows_per_cm) + 1);

    Sort sort = {grid, input, workers_count(workers)};
    grid->row_cursors.count = 0;
    ARRAY_RESIZE(&grid->row_cursors, (size_t)sort.share_count * grid->rows.count);
    workers_run(workers, sort.share_count, count_share, &sort);
    lay_out_rows(grid, sort.share_count);
    workers_run(workers, sort.share_count, place_share, &sort);
    workers_run(workers, grid->rows.count, sort_row, grid);
}

float *grid_spare_column(const Grid *grid, uint32_t column)
{
    assert(column < sizeof(GridEntry) / sizeof(float));
    return (float *)grid->by_row + (size_t)column * grid->count;
}

void grid_free(Grid *grid)
{
    free(grid->x);
    free(grid->by_row);
    ARRAY_FREE(&grid->rows);
    ARRAY_FREE(&grid->row_cursors);
    *grid = (Grid){0};
}
