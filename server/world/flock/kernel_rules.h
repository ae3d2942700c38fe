// Part of kernel.h: the rules themselves, each between a block's lanes and one other body at a
// time.
//
// `is_mixed` is a constant wherever it is passed. The common case, in which every body in sight has
// the same traits, is so compiled without the work of telling them apart.

#pragma once

enum {
    // More bodies than this near one block are taken in several batches.
    BATCH_CAPACITY = 256,
    LAG = 4,
};

// Indices into the grid, in its order.
typedef struct Lists {
    uint32_t near_count, close_count;
    uint32_t near[BATCH_CAPACITY + 4];  // within reach of the block
    uint32_t close[BATCH_CAPACITY + 4]; // those of them that it may be about to meet
} Lists;

// Sums over a lane's neighbours, itself included.
typedef struct Flocking {
    Wide count;
    WideVec offsets, velocities, crowding;
} Flocking;

typedef struct Sums {
    Flocking flocking;
    WideVec contact, swerve;
    Wide gap; // the least, not a sum
} Sums;

INLINE WideVec offset_to(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(splat(grid->x[other], grid->y[other]), block->position);
}

// Own velocity less the other's.
INLINE WideVec closing_on(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(block->velocity, splat(grid->vx[other], grid->vy[other]));
}

INLINE Mask flocks_with(const Block *block, const Traits *other)
{
    return other->group == GROUP_HERDERS ? ids_differ(block->traits.count_herders, ids_splat(0))
                                         : ids_equal(block->traits.group, ids_splat(other->group));
}

// Gives the lanes that are on the other's very spot a direction to it.
static WideVec part_from(const Grid *grid, const Block *block, uint32_t other, uint32_t lanes)
{
    float x[LANES], y[LANES];
    WideVec offset = offset_to(grid, block, other);
    wide_store(x, offset.x);
    wide_store(y, offset.y);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        if (lanes >> lane & 1) {
            Vec2 direction =
                crowd_parting_direction(grid->id[block->first + lane], grid->id[other]);
            x[lane] = direction.x * SAME_SPOT_CM;
            y[lane] = direction.y * SAME_SPOT_CM;
        }
    }
    return load(x, y);
}

// The turn away from a body that a lane would pass too closely within its foresight. The quarter
// turn and the factors that all of a lane's swerves share are left to next_velocity().
INLINE WideVec swerve(const Block *block, WideVec offset, WideVec closing, Wide radii, Mask meets)
{
    const Wide zero = wide_splat(0), one = wide_splat(1);
    Wide berth = radii + wide_splat(PASSING_GAP_CM);
    Wide berth_squared = berth * berth;
    Wide speed_squared = dot(closing, closing);
    Wide approach = dot(offset, closing);
    Wide miss = cross(offset, closing);
    Wide head_on = speed_squared * berth_squared;
    Wide directness = head_on - miss * miss;

    Wide least = wide_min(wide_min(dot(offset, block->velocity), approach), directness);
    Mask threatens = mask_and(wide_less(zero, least), wide_less(one, speed_squared));

    Wide per_head_on = one / head_on;
    Wide seconds = (approach - wide_sqrt(directness)) * (berth_squared * per_head_on);
    Wide spare_seconds = block->traits.foresight - wide_max(seconds, zero);
    threatens = mask_and(mask_and(threatens, meets), wide_less(zero, spare_seconds));

    Wide urgency = spare_seconds * (directness * per_head_on);
    urgency = wide_select(wide_less(zero, miss), urgency, -urgency);
    return keep(threatens, times(closing, urgency));
}

// Adds contact and foresight with one other body, and keeps the least gap.
static void add_meeting(const Crowd *crowd, const Block *block, uint32_t other, Sums *sums)
{
    const Grid *grid = &crowd->grid;
    const Wide zero = wide_splat(0), one = wide_splat(1);
    Wide radii = block->traits.radius + wide_splat(crowd->traits[grid->traits[other]].radius);
    Wide range = wide_max(wide_splat(MEETING_RANGE_CM), radii + wide_splat(MEETING_MARGIN_CM));

    WideVec offset = offset_to(grid, block, other);
    WideVec closing = closing_on(grid, block, other);
    Wide distance_squared = dot(offset, offset);
    Mask meets = mask_and(wide_at_most(distance_squared, range * range),
                          ids_differ(block->id, ids_splat(grid->id[other])));
    uint32_t on_one_spot = mask_bits(
        mask_and(meets, wide_less(distance_squared, wide_splat(SAME_SPOT_CM * SAME_SPOT_CM))));
    if (on_one_spot != 0) {
        offset = part_from(grid, block, other, on_one_spot);
        distance_squared = dot(offset, offset);
    }

    Wide distance = wide_sqrt(distance_squared);
    Wide per_distance = one / distance;
    Wide gap = distance - radii;
    Wide excess = dot(offset, closing) * per_distance - gap * wide_splat(TICKS_PER_SECOND);
    Mask presses = mask_and(meets, wide_less(zero, excess));
    sums->contact = plus(sums->contact, keep(presses, times(offset, excess * per_distance)));
    sums->gap = wide_min(sums->gap, wide_select(meets, gap, sums->gap));
    sums->swerve = plus(sums->swerve, swerve(block, offset, closing, radii, meets));
}

// The lanes that, closing as they are now, could be within the passing gap of the other before
// their foresight, or the tick, runs out. To the rest it adds nothing. That takes
// d (d - berth) < approach x horizon, and the left side is at least half of d d - berth berth.
INLINE uint32_t lanes_to_meet(const Crowd *crowd, const Block *block, uint32_t other, bool is_mixed)
{
    const Grid *grid = &crowd->grid;
    WideVec offset = offset_to(grid, block, other);
    Wide berth = block->berth;
    berth +=
        is_mixed ? wide_splat(crowd->traits[grid->traits[other]].radius) : block->traits.radius;
    Wide closable = dot(offset, closing_on(grid, block, other)) * block->twice_horizon;
    Wide distance_squared = dot(offset, offset);
    uint32_t lanes = mask_bits(
        wide_less(wide_min(distance_squared, distance_squared - closable), berth * berth));
    if (LANES == 1 && !lanes) {
        return 0;
    }
    return lanes & ~mask_bits(ids_equal(block->id, ids_splat(grid->id[other])));
}

// Meetings are rare in a flock that has settled, so they are picked out first.
INLINE void add_meetings(const Crowd *crowd, const Block *block, const uint32_t *others,
                         uint32_t count, bool is_mixed, Sums *sums)
{
    const uint32_t used_lanes = first_lanes(block->count);
    for (uint32_t first = 0; first < count; first += 64) {
        uint64_t chosen = 0;
        for (uint32_t i = count - first < 64 ? count : first + 64; i-- > first;) {
            uint32_t lanes = lanes_to_meet(crowd, block, others[i], is_mixed) & used_lanes;
            chosen = chosen * 2 + (lanes != 0);
        }
        for (; chosen != 0; chosen &= chosen - 1) {
            add_meeting(crowd, block, others[first + (uint32_t)__builtin_ctzll(chosen)], sums);
        }
    }
}

// One pair's share of avoidance, on its way to being offset / distance cubed.
typedef struct Avoidance {
    Wide x, y;
    Wide power; // of the distance: its square, then its cube
} Avoidance;

// Adds a pair's cohesion and alignment, and starts its avoidance.
INLINE void start_pair(const Crowd *crowd, const Grid *grid, const Block *block, uint32_t other,
                       bool is_mixed, Flocking *sum, Avoidance *avoidance)
{
    WideVec offset = offset_to(grid, block, other);
    Wide distance_squared = dot(offset, offset);
    Mask is_neighbour = wide_at_most(distance_squared, block->range_squared);
    if (is_mixed) {
        const Traits *traits = &crowd->traits[grid->traits[other]];
        is_neighbour = mask_and(is_neighbour, flocks_with(block, traits));
    }
    offset = keep(is_neighbour, offset);
    sum->count += wide_keep(is_neighbour, wide_splat(1));
    sum->offsets = plus(sum->offsets, offset);
    sum->velocities =
        plus(sum->velocities, keep(is_neighbour, splat(grid->vx[other], grid->vy[other])));
    avoidance->x = offset.x;
    avoidance->y = offset.y;
    avoidance->power = wide_max(distance_squared, block->core_squared);
}

INLINE void cube_pair(Avoidance *avoidance)
{
    avoidance->power *= wide_sqrt(avoidance->power);
}

INLINE void finish_pair(const Avoidance *avoidance, Flocking *sum)
{
    sum->crowding = plus(sum->crowding, times((WideVec){avoidance->x, avoidance->y},
                                              wide_splat(1) / avoidance->power));
}

// Adds up cohesion, alignment and avoidance.
//
// A pair needs a root and then a division, and the processor runs out of things to do while it
// waits for them. So the three steps are taken for three pairs that are LAG apart, and the queue is
// padded at both ends with pairs that add nothing.
//
// With one lane it also lists the close bodies, which costs least while their offsets are at hand.
INLINE void add_flocking(const Crowd *crowd, const Block *block, Lists *lists, bool is_mixed,
                         Sums *sums)
{
    const Grid grid = {.x = crowd->grid.x,
                       .y = crowd->grid.y,
                       .vx = crowd->grid.vx,
                       .vy = crowd->grid.vy,
                       .traits = crowd->grid.traits};
    Avoidance queue[BATCH_CAPACITY + 2 * LAG];
#pragma GCC unroll 16
    for (uint32_t i = 0; i < 2 * LAG; i++) {
        queue[i].x = queue[i].y = wide_splat(0);
        queue[i].power = wide_splat(1);
    }
    Flocking sum = sums->flocking;
    Avoidance *oldest = queue;
    const uint32_t *end = &lists->near[lists->near_count];
    uint32_t *close = &lists->close[lists->close_count];
    for (const uint32_t *other = lists->near; other < end; other++, oldest++) {
        // Left to itself, GCC carries the queue in registers, of which there are far too few.
        __asm__("" : "+r"(oldest));
        if (LANES == 1 && __builtin_expect(lanes_to_meet(crowd, block, *other, is_mixed), 0)) {
            *close++ = *other;
        }
        start_pair(crowd, &grid, block, *other, is_mixed, &sum, &oldest[2 * LAG]);
        cube_pair(&oldest[LAG]);
        finish_pair(oldest, &sum);
    }
#pragma GCC unroll 16
    for (uint32_t i = 0; i < LAG; i++) {
        cube_pair(&oldest[LAG + i]);
    }
#pragma GCC unroll 16
    for (uint32_t i = 0; i < 2 * LAG; i++) {
        finish_pair(&oldest[i], &sum);
    }
    sums->flocking = sum;
    lists->close_count = (uint32_t)(close - lists->close);
}

// The push away from the frights in range, no harder than the strongest of them could give alone.
INLINE WideVec fear(const Crowd *crowd, const Block *block)
{
    const Grid *grid = &crowd->fright_grid;
    const Wide zero = wide_splat(0), one = wide_splat(1);
    WideVec push = {zero, zero};
    if (grid->count == 0) {
        return push;
    }
    Wide strongest = zero;
    Box box = box_grow(block->box, block->largest_fear_radius * crowd->longest_fright + 1);
    Span rows = grid_rows_between(grid, box.min.y, box.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        Span span = grid_span_between(grid, row, box.min.x, box.max.x);
        for (uint32_t i = span.first; i < span.end; i++) {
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

INLINE WideVec next_velocity(const Block *block, const Sums *sums, WideVec fright)
{
    const Wide zero = wide_splat(0), one = wide_splat(1);
    const WideTraits *own = &block->traits;
    Wide per_neighbour = one / wide_max(sums->flocking.count, one);
    Wide rest_cubed = own->rest_distance * own->rest_distance * own->rest_distance;
    WideVec spacing = minus(times(sums->flocking.offsets, per_neighbour),
                            times(sums->flocking.crowding, rest_cubed * wide_splat(0.5f)));
    WideVec lag = minus(times(sums->flocking.velocities, per_neighbour), block->velocity);
    WideVec flocking = plus(times(spacing, own->responsiveness), times(lag, own->alignment));

    WideVec turn = {-sums->swerve.y / own->foresight, sums->swerve.x / own->foresight};
    turn = keep(wide_less(zero, own->foresight), times(turn, wide_splat(SWERVE_RATE)));

    WideVec acceleration = plus(plus(flocking, drive(block)), plus(turn, fright));
    WideVec velocity = plus(block->velocity, times(acceleration, wide_splat(TICK_SECONDS)));
    return minus(velocity, times(sums->contact, wide_splat(CONTACT_YIELD)));
}
