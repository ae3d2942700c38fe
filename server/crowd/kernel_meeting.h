// Part of kernel.h: contact and foresight, between a block's lanes and one other body of any group.

#pragma once

// The share of an overlap, present or a tick away, that each body takes out of its velocity.
static const float CONTACT_YIELD = 0.25f;

// Over the bodies that a lane meets.
typedef struct Meetings {
    WideVec contact, swerve;
    Wide contacts, urgency; // how many press, and the sizes of the swerves; for the limits
    Wide gap;               // the least, not a sum
    Wide closeness;         // above 0 if one is too close to coast, or is about to be
} Meetings;

// The lanes that may come within the filter's distance w in its time t. From d apart that takes
// d (d - w) < -recession t, and d w is at most d d / 4 + w w. So 3/4 d d + recession t < w w, which
// needs no root. A pair that is already within w passes however it moves.
INLINE Mask may_close(const PairFilter *filter, WideVec offset, WideVec drift)
{
    Wide distance_squared = dot(offset, offset);
    Wide recession = wide_add_product(offset.x * drift.x, offset.y, drift.y);
    Wide closed = wide_add_product(distance_squared, recession, filter->seconds);
    return wide_less(wide_min(distance_squared, closed), filter->within_squared);
}

// The offsets at which bodies on one spot count as being; see crowd_parting_spot().
static WideVec parting_offsets(const Block *block, uint32_t other_id)
{
    uint32_t ids[LANES];
    float x[LANES], y[LANES];
    memcpy(ids, &block->id, sizeof ids);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        Vec2 spot = crowd_parting_spot(ids[lane]);
        x[lane] = spot.x;
        y[lane] = spot.y;
    }
    Vec2 spot = crowd_parting_spot(other_id);
    return minus(splat(spot.x, spot.y), load(x, y));
}

INLINE void add_contact(WideVec offset, WideVec drift, Wide radii, Mask meets, Meetings *sums,
                        bool for_limits)
{
    Wide distance = wide_sqrt(dot(offset, offset));
    Wide per_distance = wide_splat(1) / distance;
    Wide gap = distance - radii;
    Wide excess = gap * wide_splat(-TICKS_PER_SECOND) - dot(offset, drift) * per_distance;
    Mask presses = mask_and(meets, wide_less(wide_splat(0), excess));
    sums->contact = plus(sums->contact, keep(presses, times(offset, excess * per_distance)));
    if (for_limits) {
        sums->contacts += wide_keep(presses, wide_splat(1));
    }
    sums->gap = wide_min(sums->gap, wide_select(meets, gap, sums->gap));
}

// The turn away from a body that a lane would pass too closely within its foresight. The quarter
// turn and the factor that all of a lane's swerves share are left to meetings_turn().
INLINE void add_swerve(const Block *block, WideVec offset, WideVec drift, Mask meets,
                       Meetings *sums, bool for_limits)
{
    const Wide zero = wide_splat(0), one = wide_splat(1);
    Wide clearance_squared = block->pair.clearance_squared;
    Wide speed_squared = dot(drift, drift);
    Wide approach = -dot(offset, drift);
    Wide miss = cross(offset, drift);
    Wide head_on = speed_squared * clearance_squared;
    Wide directness = head_on - miss * miss;

    Wide least = wide_min(wide_min(dot(offset, block->velocity), approach), directness);
    Mask threatens = mask_and(wide_less(zero, least), wide_less(one, speed_squared));

    Wide per_head_on = one / head_on;
    Wide seconds = (approach - wide_sqrt(directness)) * (clearance_squared * per_head_on);
    Wide spare_seconds = block->traits.foresight - wide_max(seconds, zero);
    threatens = mask_and(mask_and(threatens, meets), wide_less(zero, spare_seconds));

    Wide urgency = spare_seconds * (directness * per_head_on);
    if (for_limits) {
        sums->urgency += wide_keep(threatens, urgency);
    }
    urgency = wide_select(wide_less(miss, zero), -urgency, urgency);
    sums->swerve = plus(sums->swerve, keep(threatens, times(drift, urgency)));
}

INLINE void add_closeness(WideVec offset, WideVec drift, Wide room_squared, Mask meets,
                          Meetings *sums)
{
    WideVec later = plus(offset, times(drift, wide_splat(COASTING_TICKS * TICK_SECONDS)));
    Wide nearest_squared = wide_min(dot(offset, offset), dot(later, later));
    sums->closeness = wide_max(sums->closeness, wide_keep(meets, room_squared - nearest_squared));
}

INLINE void add_meeting(const Crowd *crowd, Block *block, uint32_t other, Meetings *sums,
                        bool for_limits)
{
    const Grid *grid = crowd->seen;
    const PairTerms *pair = pair_terms(block, crowd, grid->traits[other]);
    WideVec offset = offset_to(grid, block, other), drift = drift_of(grid, block, other);
    Wide distance_squared = dot(offset, offset);
    Mask meets = mask_and(wide_at_most(distance_squared, pair->meeting_range_squared),
                          ids_differ(block->id, ids_splat(grid->id[other])));

    // Foresight leaves little for contact to do.
    Mask may_touch = may_close(&pair->touching, offset, drift);
    if (__builtin_expect(mask_bits(mask_and(meets, may_touch)) != 0, 0)) {
        Mask shares_spot = wide_less(distance_squared, wide_splat(SAME_SPOT_CM * SAME_SPOT_CM));
        if (mask_bits(mask_and(meets, shares_spot)) != 0) {
            offset = choose(shares_spot, parting_offsets(block, grid->id[other]), offset);
        }
        add_contact(offset, drift, pair->radii, meets, sums, for_limits);
    }
    add_swerve(block, offset, drift, meets, sums, for_limits);
    if (block->coasting_lanes != 0) {
        add_closeness(offset, drift, pair->elbow_room_squared, meets, sums);
    }
}

// Each body of a block finds itself, and that is no meeting.
INLINE void unmark_selves(const Block *block, const Search *search, uint32_t *marks)
{
    uint32_t at = 0;
    for (uint32_t left = search->count; left > 1; left -= left / 2) {
        at += search->found[at + left / 2] <= block->first ? left / 2 : 0;
    }
    if (block->count == LANES && at + LANES <= search->count && search->found[at] == block->first &&
        search->found[at + LANES - 1] == block->first + LANES - 1) {
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < LANES; lane++) {
            marks[at + lane] &= ~(1U << lane);
        }
    }
}

// Adds the meetings with those of the batch that are marked, with a bit for each lane that may be
// concerned. Few are, in a flock that has settled.
INLINE void add_meetings(const Crowd *crowd, Block *block, const Search *search, uint32_t *marks,
                         Meetings *sums, bool for_limits)
{
    const uint32_t count = search->count;
    if (crowd->seen == &crowd->grid) {
        unmark_selves(block, search, marks);
    }
    memset(&marks[count], 0, LANES * sizeof *marks);
    Meetings sum = *sums;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t marked = 0;
        for (size_t i = first, end = first + 64 < count ? first + 64 : count; i < end; i += LANES) {
            marked |= (uint64_t)mask_bits(ids_differ(ids_load(&marks[i]), ids_splat(0))) << i % 64;
        }
        for (; marked != 0; marked &= marked - 1) {
            add_meeting(crowd, block, search->found[first + (size_t)__builtin_ctzll(marked)], &sum,
                        for_limits);
        }
    }
    *sums = sum;
}

// The acceleration of foresight.
INLINE WideVec meetings_turn(const Block *block, const Meetings *sums)
{
    return times((WideVec){-sums->swerve.y, sums->swerve.x}, block->swerve_rate);
}
