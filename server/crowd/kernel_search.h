// Part of kernel.h: finding what lies within reach of a block.
//
// The grid gives a span in each row within reach. That covers a rectangle, so LANES of its entries
// at a time are then tested against the block as a whole, and those that pass are listed without a
// branch, because which they are cannot be predicted.

#pragma once

enum {
    // More than this near one block are found in several batches.
    BATCH_CAPACITY = 256
};

typedef struct Search {
    const Grid *grid;
    Box box;
    float reach_cm;
    Span rows, span; // that are left: whole, and of the last row to be opened

    // The batch: indices into the grid, in its order.
    uint32_t count;
    uint32_t found[BATCH_CAPACITY + 4];
} Search;

INLINE void search_start(Search *search, const Grid *grid, Box box, float reach_cm)
{
    search->grid = grid;
    search->box = box;
    search->reach_cm = reach_cm;
    search->rows = grid_rows_between(grid, box.min.y - reach_cm, box.max.y + reach_cm);
    search->span = (Span){0, 0};
}

INLINE bool search_is_over(const Search *search)
{
    return search->rows.first == search->rows.end && search->span.first >= search->span.end;
}

typedef uint32_t Four __attribute__((vector_size(16)));

// Appends first + n for each bit n that is set, and moves `first` on by LANES.
INLINE uint32_t *append_set_lanes(uint32_t *end, Four *first, size_t bits)
{
    static const Four SET_BITS[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    static const uint8_t SET_COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane += 4, bits >>= 4) {
        Four indices = *first + SET_BITS[bits & 15];
        memcpy(end, &indices, sizeof indices);
        end += SET_COUNTS[bits & 15];
        *first += LANES < 4 ? LANES : 4; // NOLINT(bugprone-branch-clone): alike with four lanes
    }
    return end;
}

// Appends those of the span that are within reach.
INLINE uint32_t *append_within_reach(const Search *search, Span span, uint32_t *end)
{
    const float *x = search->grid->x, *y = search->grid->y;
    const WideVec least = splat(search->box.min.x, search->box.min.y);
    const WideVec most = splat(search->box.max.x, search->box.max.y);
    const Wide reach_squared = wide_splat(search->reach_cm * search->reach_cm);
    const uint32_t *start = end;
    Four first = {span.first, span.first, span.first, span.first};
    for (size_t i = span.first; i < span.end; i += LANES) {
        WideVec position = load(&x[i], &y[i]);
        WideVec offset = minus(position, clamp(position, least, most));
        Mask is_near = wide_at_most(dot(offset, offset), reach_squared);
        end = append_set_lanes(end, &first, mask_bits(is_near));
    }
    // The last lanes may have reached into the next row.
    while (end > start && end[-1] >= span.end) {
        end--;
    }
    return end;
}

// Fills the batch with the next that are within reach.
INLINE void search_next(Search *search)
{
    uint32_t *end = search->found;
    const uint32_t *full = &search->found[BATCH_CAPACITY - LANES];
    Span rows = search->rows, span = search->span;
    while (end < full) {
        if (span.first == span.end) {
            if (rows.first == rows.end) {
                break;
            }
            span =
                grid_span_between(search->grid, rows.first++, search->box.min.x - search->reach_cm,
                                  search->box.max.x + search->reach_cm);
        }
        uint32_t room = (uint32_t)(full - end);
        Span part = {span.first, span.end - span.first < room ? span.end : span.first + room};
        end = append_within_reach(search, part, end);
        span.first = part.end;
    }
    search->rows = rows;
    search->span = span;
    search->count = (uint32_t)(end - search->found);
}
