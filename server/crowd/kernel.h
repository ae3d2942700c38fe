// The flock kernel, written once over a wide float. Each kernel_*.c defines that type and includes
// this file.
//
// A block is LANES bodies that are next to each other in the grid, one to a lane. The bodies near
// the block are broadcast to all lanes in the grid's order. A wider block sees more of them, but
// every term is masked by its own pair. So a lane adds the same numbers in the same order at any
// width, and whatever is skipped would have added zero.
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
// wide_min(a, b) is a < b ? a : b, and wide_max(a, b) is a > b ? a : b. wide_add_product(s, a, b)
// is s + a b, rounded once or twice as suits the processor: so it is only for products that are
// exact, and for bounds with room to spare.

#pragma once

#include <string.h>

#include "base/memory.h"
#include "crowd/crowd.h"

// Foresight aims to pass with this much between the rims, and turns this hard, per second.
static const float PASSING_GAP_CM = 30;
static const float SWERVE_RATE = 6;
// A member coasts only while no rim would come nearer to its own than this.
static const float COASTING_GAP_CM = 5;
// Added to the bounds by which bodies are passed over.
static const float ROUNDING_CM = 1;

// Each of these needs those before it.
// clang-format off
#include "crowd/kernel_wide.h"
#include "crowd/kernel_block.h"
#include "crowd/kernel_search.h"
#include "crowd/kernel_meeting.h"
#include "crowd/kernel_flocking.h"
#include "crowd/kernel_fear.h"
#include "crowd/kernel_limits.h"
#include "crowd/kernel_coasting.h"
// clang-format on

// With `for_limits`, it also makes the sums that limit_stiffness() needs.
INLINE void add_bodies(const Crowd *crowd, Block *block, Flocking *flocking, Meetings *meetings,
                       bool for_limits)
{
    Search search;
    uint32_t marks[BATCH_CAPACITY + LANES];
    search_start(&search, crowd->seen, block->box, block->reach_cm);
    while (!search_is_over(&search)) {
        search_next(&search);
        add_neighbours(crowd, block, &search, marks, flocking, for_limits);
        add_meetings(crowd, block, &search, marks, meetings, for_limits);
    }
}

// These two are kept apart, so that their loops have the registers to themselves.
static __attribute__((noinline)) void add_to_mild(const Crowd *crowd, Block *block,
                                                  Flocking *flocking, Meetings *meetings)
{
    add_bodies(crowd, block, flocking, meetings, false);
}

static __attribute__((noinline)) void add_to_stiff(const Crowd *crowd, Block *block,
                                                   Flocking *flocking, Meetings *meetings)
{
    add_bodies(crowd, block, flocking, meetings, true);
}

// What steers each lane.
typedef struct Influence {
    WideVec acceleration, contact;
    Wide gap;
} Influence;

// Only the answer for `lanes` means anything.
INLINE Influence look_around(const Crowd *crowd, Block *block, uint32_t lanes)
{
    const Wide zero = wide_splat(0);
    const WideVec none = splat(0, 0);
    Flocking flocking = {zero, zero, none, none, none};
    Meetings meetings = {none, none, zero, zero, wide_splat(CLEAR_GAP_CM), zero};
    Gains gains = {block->traits.responsiveness, block->traits.alignment};
    block->box = bounds_of_lanes(&crowd->grid, block->first, lanes);
    prefetch_held(crowd, block, lanes);
    const WideVec urge = plus(drive(block), fear(crowd, block));
    if (block->has_stiff_lane) {
        add_to_stiff(crowd, block, &flocking, &meetings);
        gains = limit_stiffness(block, &flocking, &meetings);
    } else {
        add_to_mild(crowd, block, &flocking, &meetings);
    }
    WideVec pull = flocking_pull(block, &flocking, gains), turn = meetings_turn(block, &meetings);
    if (block->coasting_lanes != 0) {
        store_held(crowd, block, lanes, plus(urge, pull), turn, &meetings);
    }
    return (Influence){plus(urge, plus(pull, turn)), meetings.contact, meetings.gap};
}

INLINE Influence look_or_coast(const Crowd *crowd, Block *block, bool all_look)
{
    const WideVec none = splat(0, 0);
    const Influence held = {all_look ? none : load_held(crowd, block), none,
                            wide_splat(CLEAR_GAP_CM)};
    Mask coasts = wide_less(wide_splat(0), dot(held.acceleration, held.acceleration));
    uint32_t looking = first_lanes(block->count) & ~mask_bits(coasts);
    if (looking == 0) {
        return held;
    }
    Influence seen = look_around(crowd, block, looking);
    return (Influence){choose(coasts, held.acceleration, seen.acceleration),
                       choose(coasts, held.contact, seen.contact),
                       wide_select(coasts, held.gap, seen.gap)};
}

INLINE void steer_block(const Crowd *crowd, Block *block, bool all_look)
{
    const Influence influence = look_or_coast(crowd, block, all_look);
    WideVec velocity =
        plus(block->velocity, times(influence.acceleration, wide_splat(TICK_SECONDS)));
    velocity = minus(velocity, times(influence.contact, wide_splat(CONTACT_YIELD)));

    store_lanes(&crowd->vx[block->first], velocity.x, block->count);
    store_lanes(&crowd->vy[block->first], velocity.y, block->count);
    store_lanes(&crowd->heading[block->first], heading_of(velocity), block->count);
    store_lanes(&crowd->gap_cm[block->first], influence.gap, block->count);
}

void KERNEL_NAME(const Crowd *crowd, uint32_t row)
{
    const Span span = crowd->grid.rows.items[row].span;
    if (span.first == span.end) {
        return;
    }
    Block block = {.others_radius = crowd_largest_radius_about(crowd, row),
                   .loaded_traits = NO_TRAITS};
    const bool all_look = crowd_all_look(crowd, row);
    for (uint32_t first = span.first; first < span.end; first += LANES) {
        load_block(&block, crowd, first, span.end - first < LANES ? span.end - first : LANES);
        steer_block(crowd, &block, all_look);
    }
}
