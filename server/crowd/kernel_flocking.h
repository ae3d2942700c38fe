// Part of kernel.h: the rules of a flock, which are cohesion, avoidance, alignment and drive.

#pragma once

// Sums over a lane's neighbours, itself included.
typedef struct Flocking {
    Wide count;
    Wide nearness; // 1 / (d d d), but not of itself; summed only in a block with a stiff lane
    WideVec offsets, drifts, crowding;
} Flocking;

// The settings that are in force for this tick.
typedef struct Gains {
    Wide responsiveness, alignment;
} Gains;

// Adds the batch to the sums, and marks it for add_meetings() while its offsets are at hand. Half
// of a large world's tick is spent in this loop.
INLINE void add_neighbours(const Crowd *crowd, Block *block, const Search *search, uint32_t *marks,
                           Flocking *sums, bool for_limits)
{
    const Grid *seen = crowd->seen;
    const Grid grid = {
        .x = seen->x, .y = seen->y, .vx = seen->vx, .vy = seen->vy, .traits = seen->traits};
    Flocking sum = *sums;
    for (size_t i = 0, count = search->count; i < count; i++) {
        const uint32_t other = search->found[i];
        const PairTerms *pair = pair_terms(block, crowd, grid.traits[other]);
        WideVec offset = offset_to(&grid, block, other), drift = drift_of(&grid, block, other);
        Wide distance_squared = dot(offset, offset);
        Wide share =
            wide_keep(wide_at_most(distance_squared, pair->neighbour_range_squared), wide_splat(1));
        // The root and the division do not wait for each other, as they would in 1 / (d d d).
        Wide square = wide_max(distance_squared, block->core_squared);
        Wide per_cube = wide_sqrt(square) * (share / (square * square));
        marks[i] = mask_bits(may_close(&pair->passing, offset, drift));

        sum.count += share;
        sum.offsets = plus_share(sum.offsets, offset, share);
        sum.drifts = plus_share(sum.drifts, drift, share);
        sum.crowding = plus(sum.crowding, times(offset, per_cube));
        if (for_limits) {
            sum.nearness += wide_keep(wide_less(wide_splat(0), distance_squared), per_cube);
        }
    }
    *sums = sum;
}

// The acceleration of cohesion, avoidance and alignment.
INLINE WideVec flocking_pull(const Block *block, const Flocking *sums, Gains gains)
{
    const Wide one = wide_splat(1);
    const WideTraits *own = &block->traits;
    Wide per_neighbour = one / wide_max(sums->count, one);
    Wide rest_cubed = own->rest_distance * own->rest_distance * own->rest_distance;
    WideVec spacing = minus(times(sums->offsets, per_neighbour),
                            times(sums->crowding, rest_cubed * wide_splat(0.5f)));
    return plus(times(spacing, gains.responsiveness),
                times(sums->drifts, per_neighbour * gains.alignment));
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
