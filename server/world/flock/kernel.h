// The flock kernel, written once over a wide float. Each kernel_*.c defines that type and includes
// this file.
//
// A block is LANES bodies that are next to each other in the grid, one to a lane. The bodies near
// the block are broadcast to all lanes in the grid's order. A wider block sees more of them, but
// every term is masked by its own pair, by selecting and never by multiplying. So a lane adds the
// same numbers in the same order at any width, and whatever is skipped would have added zero.
//
// The includer provides:
//
//   KERNEL_NAME, LANES
//   Wide, with + - * /       wide_splat, wide_load, wide_store, wide_sqrt, wide_min, wide_max
//   Mask                     wide_less, wide_at_most, mask_and, mask_bits
//   WideId                   ids_splat, ids_load, ids_equal, ids_differ
//   wide_select(mask, a, b)  a where the mask is set, and b elsewhere
//   wide_keep(mask, a)       a where the mask is set, and +0 elsewhere
//
// wide_min(a, b) is a < b ? a : b, and wide_max(a, b) is a > b ? a : b.

#pragma once

#include <string.h>

#include "world/flock/kernels.h"

#include "world/flock/kernel_block.h"
#include "world/flock/kernel_rules.h"

// Room for the bodies near one block. More than this are taken in several batches.
enum {
    BATCH_CAPACITY = 512
};

typedef struct Batch {
    uint32_t count;
    bool is_mixed; // some have other traits than the block's first body
    uint32_t indices[BATCH_CAPACITY + LANES];
} Batch;

// Appends first + n for each bit n that is set, with no branch to mispredict.
INLINE uint32_t append_set_lanes(uint32_t *list, uint32_t count, uint32_t first, uint32_t bits)
{
    typedef uint32_t Four __attribute__((vector_size(16)));
    static const Four SET_BITS[16] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    static const uint8_t SET_COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    if (LANES == 1) {
        list[count] = first;
        return count + bits;
    }
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < LANES; lane += 4) {
        Four indices = SET_BITS[bits >> lane & 15] + (first + lane);
        memcpy(&list[count], &indices, sizeof indices);
        count += SET_COUNTS[bits >> lane & 15];
    }
    return count;
}

static void apply_batch(const Crowd *crowd, const Block *block, Batch *batch, Sums *sums)
{
    // Flocking leaves in the batch only those that some lane may meet.
    if (batch->is_mixed || block->is_mixed) {
        uint32_t count = add_flocking(crowd, block, batch->indices, batch->count, true, sums);
        add_meetings(crowd, block, batch->indices, count, true, sums);
    } else {
        uint32_t count = add_flocking(crowd, block, batch->indices, batch->count, false, sums);
        add_meetings(crowd, block, batch->indices, count, false, sums);
    }
    batch->count = 0;
    batch->is_mixed = false;
}

// Adds to the batch those of the span that are within reach of the block's box, LANES at a time.
// Returns where it stopped, which is short of the span's end if the batch is full.
INLINE uint32_t collect(const Grid *grid, const Block *block, Span span, float reach_cm,
                        Batch *batch)
{
    const Wide left = wide_splat(block->box.min.x), right = wide_splat(block->box.max.x);
    const Wide top = wide_splat(block->box.min.y), bottom = wide_splat(block->box.max.y);
    const Wide reach_squared = wide_splat(reach_cm * reach_cm);
    const WideId traits = ids_splat(grid->traits[block->first]);
    const float *xs = grid->x, *ys = grid->y;
    const uint32_t *their_traits = grid->traits;

    uint32_t count = batch->count, strangers = 0, i = span.first;
    for (; i < span.end && count < BATCH_CAPACITY; i += LANES) {
        Wide x = wide_load(&xs[i]), y = wide_load(&ys[i]);
        WideVec outside = {x - left, y - top};
        if (LANES > 1) {
            outside.x = x - wide_min(wide_max(x, left), right);
            outside.y = y - wide_min(wide_max(y, top), bottom);
        }
        uint32_t near = mask_bits(wide_at_most(dot(outside, outside), reach_squared));
        near &= first_lanes(span.end - i);
        strangers |= near & mask_bits(ids_differ(ids_load(&their_traits[i]), traits));
        count = append_set_lanes(batch->indices, count, i, near);
    }
    batch->count = count;
    batch->is_mixed |= strangers != 0;
    return i;
}

// How far the block must look among bodies no larger than this, and a little more for rounding.
INLINE float reach_among(const Block *block, float radius)
{
    float meeting = float_max(MEETING_RANGE_CM, block->largest_radius + radius + MEETING_MARGIN_CM);
    return float_max(block->largest_neighbour_radius, meeting) + 1;
}

INLINE void add_bodies(const Crowd *crowd, const Block *block, Sums *sums)
{
    const Grid *grid = &crowd->grid;
    Batch batch;
    batch.count = 0;
    batch.is_mixed = false;

    Box outer = box_grow(block->box, reach_among(block, crowd->largest_radius));
    Span rows = grid_rows_between(grid, outer.min.y, outer.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        float reach_cm = reach_among(block, crowd->row_radii.items[row]);
        Span span =
            grid_span_between(grid, row, block->box.min.x - reach_cm, block->box.max.x + reach_cm);
        while ((span.first = collect(grid, block, span, reach_cm, &batch)) < span.end) {
            apply_batch(crowd, block, &batch, sums);
        }
    }
    apply_batch(crowd, block, &batch, sums);
}

INLINE void store_lanes(float *to, Wide value, uint32_t count)
{
    if (count == LANES) {
        wide_store(to, value);
        return;
    }
    // What follows is another row's, and so maybe another thread's.
    float lanes[LANES];
    wide_store(lanes, value);
    memcpy(to, lanes, count * sizeof(float));
}

void KERNEL_NAME(const Crowd *crowd, uint32_t row)
{
    const Span span = crowd->grid.rows.items[row].span;
    Block block;
    block.loaded_traits = NO_TRAITS;
    for (uint32_t first = span.first; first < span.end; first += LANES) {
        uint32_t count = span.end - first < LANES ? span.end - first : LANES;
        load_block(&block, crowd, first, count);

        const Wide zero = wide_splat(0);
        Sums sums = {zero,
                     {zero, zero},
                     {zero, zero},
                     {zero, zero},
                     {zero, zero},
                     {zero, zero},
                     wide_splat(CLEAR_GAP_CM)};
        add_bodies(crowd, &block, &sums);

        WideVec velocity = next_velocity(&block, &sums, fear(crowd, &block));
        store_lanes(&crowd->vx.items[first], velocity.x, count);
        store_lanes(&crowd->vy.items[first], velocity.y, count);
        store_lanes(&crowd->heading.items[first], heading_of(velocity), count);
        store_lanes(&crowd->gap_cm.items[first], sums.gap, count);
    }
}
