// Part of kernel.h: the rules of a flock, which are cohesion, avoidance, alignment, drive and fear.

#pragma once

// Sums over a lane's neighbours, itself included.
typedef struct Flocking {
    WideId count;
    WideVec offsets, drifts, crowding;
} Flocking;

// The square of each lane's neighbour radius, or less than nothing if it does not flock with such.
INLINE Wide range_squared_for(const Block *block, const Traits *other)
{
    const WideTraits *own = &block->traits;
    Mask flocks = other->group == GROUP_HERDERS ? ids_differ(own->count_herders, ids_splat(0))
                                                : ids_equal(own->group, ids_splat(other->group));
    return wide_select(flocks, own->neighbour_radius * own->neighbour_radius, wide_splat(-1));
}

// Adds the batch to the sums, and marks it for add_meetings() while its offsets are at hand. Half
// of a large world's tick is spent in this loop.
INLINE void add_neighbours(const Crowd *crowd, const Block *block, const Search *search,
                           uint32_t *marks, Flocking *sums)
{
    const Grid *seen = crowd->seen;
    const Grid grid = {
        .x = seen->x, .y = seen->y, .vx = seen->vx, .vy = seen->vy, .traits = seen->traits};
    Flocking sum = *sums;
    uint32_t traits = crowd->grid.traits[block->first];
    Wide range_squared = range_squared_for(block, &crowd->traits[traits]);
    for (size_t i = 0, count = search->count; i < count; i++) {
        // Left to itself, GCC holds the block in registers, and has none left for the sums.
        __asm__("" : "+r"(block));
        const uint32_t other = search->found[i];
        if (__builtin_expect(grid.traits[other] != traits, 0)) {
            traits = grid.traits[other];
            range_squared = range_squared_for(block, &crowd->traits[traits]);
        }
        WideVec offset = offset_to(&grid, block, other), drift = drift_of(&grid, block, other);
        Wide distance_squared = dot(offset, offset);
        // The root and the division do not wait for each other, as they would in 1 / (d d d).
        Wide square = wide_max(distance_squared, block->core_squared);
        Wide per_cube = wide_sqrt(square) * (wide_splat(1) / (square * square));
        marks[i] = mask_bits(may_close(&block->passing, distance_squared, dot(offset, drift)));

        Mask is_neighbour = wide_at_most(distance_squared, range_squared);
        offset = keep(is_neighbour, offset);
        sum.count = ids_tally(sum.count, is_neighbour);
        sum.offsets = plus(sum.offsets, offset);
        sum.drifts = plus(sum.drifts, keep(is_neighbour, drift));
        sum.crowding = plus(sum.crowding, times(offset, per_cube));
    }
    *sums = sum;
}

// The acceleration of cohesion, avoidance and alignment.
INLINE WideVec flocking_pull(const Block *block, const Flocking *sums)
{
    const Wide one = wide_splat(1);
    const WideTraits *own = &block->traits;
    Wide per_neighbour = one / wide_max(wide_from_ids(sums->count), one);
    Wide rest_cubed = own->rest_distance * own->rest_distance * own->rest_distance;
    WideVec spacing = minus(times(sums->offsets, per_neighbour),
                            times(sums->crowding, rest_cubed * wide_splat(0.5f)));
    return plus(times(spacing, own->responsiveness),
                times(sums->drifts, per_neighbour * own->alignment));
}

// Damping, or for a member that cruises the pull toward its speed. From rest that pull has no
// direction here, and is left to the caller, who knows the heading.
INLINE WideVec drive(const Block *block)
{
    const Wide zero = wide_splat(0);
    const WideTraits *own = &block->traits;
    Wide speed = wide_sqrt(dot(block->velocity, block->velocity));
    Wide cruising = wide_keep(wide_less(zero, speed), (own->cruise_speed - speed) / speed);
    return times(block->velocity,
                 wide_select(wide_less(zero, own->cruise_speed), cruising, -own->damping));
}

// The push away from the frights in range, no harder than the strongest of them could give alone.
INLINE WideVec fear(const Crowd *crowd, const Block *block)
{
    const Grid *grid = &crowd->fright_grid;
    const Wide zero = wide_splat(0), one = wide_splat(1);
    WideVec push = {zero, zero};
    Wide strongest = zero;
    Search search;
    search_start(&search, grid, block->box,
                 block->largest_fear_radius * crowd->longest_fright + ROUNDING_CM);
    while (!search_is_over(&search)) {
        search_next(&search);
        for (uint32_t at = 0; at < search.count; at++) {
            const uint32_t i = search.found[at];
            const Fright *fright = &crowd->frights[grid->id[i]];
            WideVec away = minus(block->position, splat(grid->x[i], grid->y[i]));
            Wide distance = wide_sqrt(dot(away, away));
            Wide range = block->traits.fear_radius * wide_splat(fright->reach);
            Mask scares = mask_and(wide_less(zero, distance), wide_less(distance, range));
            Wide strength = wide_splat(fright->strength);
            Wide weight = strength * (range - distance) / (range * distance);
            push = plus(push, keep(scares, times(away, weight)));
            strongest = wide_max(strongest, wide_keep(scares, strength));
        }
    }
    Wide length = wide_sqrt(dot(push, push));
    Wide cap = wide_select(wide_less(strongest, length), strongest / length, one);
    return times(push, cap * block->traits.fear);
}
