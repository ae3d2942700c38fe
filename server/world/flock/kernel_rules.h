// Part of kernel.h: the rules themselves, each between a block's lanes and one other body at a
// time.
//
// `is_mixed` is a constant wherever it is passed. The common case, in which every body in sight has
// the same traits, is so compiled without the work of telling them apart.

#pragma once

// The share of an overlap, present or a tick away, that each body takes out of its velocity.
static const float CONTACT_YIELD = 0.25f;
// Foresight aims to pass with this much between the rims, and turns this hard, per second.
static const float PASSING_GAP_CM = 30;
static const float SWERVE_RATE = 6;
// Bodies nearer than this are on one spot, and count as this far apart.
static const float SAME_SPOT_CM = 1e-3f;

// Over the other bodies. An offset leads to the other; a closing velocity is own less the other's.
typedef struct Sums {
    Wide neighbours; // itself included
    WideVec offset, closing, crowding;
    WideVec contact, swerve;
    Wide gap; // the least, not a sum
} Sums;

INLINE WideVec offset_to(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(splat(grid->x[other], grid->y[other]), block->position);
}

INLINE WideVec closing_on(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(block->velocity, splat(grid->vx[other], grid->vy[other]));
}

INLINE Mask flocks_with(const Block *block, const Traits *other)
{
    return other->group == GROUP_HERDERS ? ids_differ(block->traits.count_herders, ids_splat(0))
                                         : ids_equal(block->traits.group, ids_splat(other->group));
}

// Adds up cohesion, alignment and avoidance. With the distances at hand, it also moves to the front
// of the list those that some lane is near or fast approaching, and returns how many they are.
INLINE uint32_t add_flocking(const Crowd *crowd, const Block *block, uint32_t *others,
                             uint32_t count, bool is_mixed, Sums *sums)
{
    const Grid grid = crowd->grid;
    const WideTraits *own = &block->traits;
    const Wide zero = wide_splat(0), one = wide_splat(1);
    const Wide range_squared = own->neighbour_radius * own->neighbour_radius;
    const Wide core = wide_max(own->radius, wide_splat(SAME_SPOT_CM));
    const Wide core_squared = core * core;
    const Wide horizon = wide_max(own->foresight, wide_splat(TICK_SECONDS));
    const Wide own_berth = own->radius + wide_splat(PASSING_GAP_CM + 1);
    const uint32_t used_lanes = first_lanes(block->count);

    Sums sum = *sums;
    uint32_t meeting_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = others[i];
        WideVec offset = offset_to(&grid, block, other);
        WideVec closing = closing_on(&grid, block, other);
        Wide distance_squared = dot(offset, offset);
        Mask is_neighbour = wide_at_most(distance_squared, range_squared);
        Wide berth = own_berth + own->radius;
        if (is_mixed) {
            const Traits *traits = &crowd->traits[grid.traits[other]];
            is_neighbour = mask_and(is_neighbour, flocks_with(block, traits));
            berth = own_berth + wide_splat(traits->radius);
        }
        Wide approach = dot(offset, closing);
        Wide spacing_squared = wide_max(distance_squared, core_squared);
        Wide spacing = wide_sqrt(spacing_squared);

        offset = keep(is_neighbour, offset);
        sum.neighbours += wide_keep(is_neighbour, one);
        sum.offset = plus(sum.offset, offset);
        sum.closing = plus(sum.closing, keep(is_neighbour, closing));
        sum.crowding = plus(sum.crowding, times(offset, one / (spacing_squared * spacing)));

        Mask may_meet = wide_less((spacing - berth) * spacing, wide_max(approach, zero) * horizon);
        may_meet = mask_and(may_meet, ids_differ(block->id, ids_splat(grid.id[other])));
        others[meeting_count] = other;
        meeting_count += (mask_bits(may_meet) & used_lanes) != 0;
    }
    *sums = sum;
    return meeting_count;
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
    return (WideVec){wide_load(x), wide_load(y)};
}

// The turn away from a body that a lane would pass too closely within its foresight.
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

// Adds up contact and foresight, and finds the least gap.
INLINE void add_meetings(const Crowd *crowd, const Block *block, const uint32_t *others,
                         uint32_t count, bool is_mixed, Sums *sums)
{
    const Grid *grid = &crowd->grid;
    const Wide zero = wide_splat(0), one = wide_splat(1);
    Sums sum = *sums;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = others[i];
        Wide radii = block->traits.radius;
        radii += is_mixed ? wide_splat(crowd->traits[grid->traits[other]].radius) : radii;
        Wide range = wide_max(wide_splat(MEETING_RANGE_CM), radii + wide_splat(MEETING_MARGIN_CM));

        WideVec offset = offset_to(grid, block, other);
        WideVec closing = closing_on(grid, block, other);
        Wide distance_squared = dot(offset, offset);
        Mask meets = mask_and(wide_at_most(distance_squared, range * range),
                              ids_differ(block->id, ids_splat(grid->id[other])));
        uint32_t on_one_spot = mask_bits(
            mask_and(meets, wide_less(distance_squared, wide_splat(SAME_SPOT_CM * SAME_SPOT_CM))));
        if (__builtin_expect(on_one_spot != 0, 0)) {
            offset = part_from(grid, block, other, on_one_spot);
            distance_squared = dot(offset, offset);
        }

        Wide distance = wide_sqrt(distance_squared);
        Wide per_distance = one / distance;
        Wide gap = distance - radii;
        Wide excess = dot(offset, closing) * per_distance - gap * wide_splat(TICKS_PER_SECOND);
        Mask presses = mask_and(meets, wide_less(zero, excess));
        sum.contact = plus(sum.contact, keep(presses, times(offset, excess * per_distance)));
        sum.gap = wide_min(sum.gap, wide_select(meets, gap, sum.gap));
        sum.swerve = plus(sum.swerve, swerve(block, offset, closing, radii, meets));
    }
    *sums = sum;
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
    Wide per_neighbour = one / wide_max(sums->neighbours, one);
    Wide rest_cubed = own->rest_distance * own->rest_distance * own->rest_distance;
    WideVec spacing = minus(times(sums->offset, per_neighbour),
                            times(sums->crowding, rest_cubed * wide_splat(0.5f)));
    WideVec flocking = minus(times(spacing, own->responsiveness),
                             times(sums->closing, per_neighbour * own->alignment));

    Wide swerve_rate = wide_splat(SWERVE_RATE) / own->foresight;
    WideVec turn = {-sums->swerve.y, sums->swerve.x};
    turn = keep(wide_less(zero, own->foresight), times(turn, swerve_rate));

    WideVec acceleration = plus(plus(flocking, drive(block)), plus(turn, fright));
    WideVec velocity = plus(block->velocity, times(acceleration, wide_splat(TICK_SECONDS)));
    return minus(velocity, times(sums->contact, wide_splat(CONTACT_YIELD)));
}
