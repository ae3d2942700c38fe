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

// The share of an overlap, present or a tick away, that each body takes out of its velocity.
static const float CONTACT_YIELD = 0.25f;
// Foresight aims to pass with this much between the rims, and turns this hard, per second.
static const float PASSING_GAP_CM = 30;
static const float SWERVE_RATE = 6;
// Added to the bounds by which bodies are passed over.
static const float ROUNDING_CM = 1;
// Bodies nearer than this are on one spot, and count as this far apart.
static const float SAME_SPOT_CM = 1e-3f;

#include "world/flock/kernel_block.h"
#include "world/flock/kernel_rules.h"
#include "world/flock/kernel_search.h"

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
    if (span.first == span.end) {
        return;
    }
    const float radius = crowd_largest_radius_about(crowd, row);
    Block block;
    block.loaded_traits = NO_TRAITS;
    for (uint32_t first = span.first; first < span.end; first += LANES) {
        uint32_t count = span.end - first < LANES ? span.end - first : LANES;
        load_block(&block, crowd, first, count);

        const Wide zero = wide_splat(0);
        const WideVec none = {zero, zero};
        Sums sums = {{zero, none, none, none}, none, none, wide_splat(CLEAR_GAP_CM)};
        add_bodies(crowd, &block, radius, &sums);

        WideVec velocity = next_velocity(&block, &sums, fear(crowd, &block));
        store_lanes(&crowd->vx[first], velocity.x, count);
        store_lanes(&crowd->vy[first], velocity.y, count);
        store_lanes(&crowd->heading[first], heading_of(velocity), count);
        store_lanes(&crowd->gap_cm[first], sums.gap, count);
    }
}
