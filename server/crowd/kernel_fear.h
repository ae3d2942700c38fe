// Part of kernel.h: what members run from, and what they follow.
//
// Following is Reynolds's arrival: a member wants to close on its leader at a speed that falls to
// nothing as it comes to its rest distance.

#pragma once

// Per second: the speed that it wants for each centimetre that is left, and how fast it takes that
// up. Together they are a spring that is all but critically damped.
static const float CLOSING_RATE = 1;
static const float FOLLOWING_RATE = 2;

// Sums over what frightens a lane, in multiples of its `fear`.
typedef struct Fright {
    WideVec push;
    Wide strongest;
} Fright;

INLINE void add_fright(const Block *block, WideVec from, Wide range, Wide strength, Fright *sum)
{
    WideVec away = minus(block->position, from);
    Wide distance = wide_sqrt(dot(away, away));
    Mask scares = mask_and(wide_less(wide_splat(0), distance), wide_less(distance, range));
    Wide weight = strength * (range - distance) / (range * distance);
    sum->push = plus(sum->push, keep(scares, times(away, weight)));
    sum->strongest = wide_max(sum->strongest, wide_keep(scares, strength));
}

INLINE bool is_in_band(const Crowd *crowd, uint32_t band, uint32_t id)
{
    return band != NO_BAND && band_has(&crowd->bands[band], id);
}

INLINE Fright fright_of_threats(const Crowd *crowd, const Block *block, Heeded heeded)
{
    const Grid *grid = &crowd->threat_grid;
    Fright sum = {splat(0, 0), wide_splat(0)};
    Search search;
    search_start(&search, grid, block->box,
                 block->largest_fear_radius * crowd->longest_threat + ROUNDING_CM);
    while (!search_is_over(&search)) {
        search_next(&search);
        for (uint32_t at = 0; at < search.count; at++) {
            const uint32_t i = search.found[at];
            const Threat *threat = &crowd->threats[grid->id[i]];
            if (!is_in_band(crowd, heeded.feared, threat->id) &&
                !is_in_band(crowd, heeded.followed, threat->id)) {
                add_fright(block, splat(grid->x[i], grid->y[i]),
                           block->traits.fear_radius * wide_splat(threat->reach),
                           wide_splat(threat->strength), &sum);
            }
        }
    }
    return sum;
}

INLINE void add_fright_of_band(const Band *band, const Block *block, Fright *sum)
{
    const Grid *grid = &band->grid;
    Search search;
    search_start(&search, grid, block->box, block->largest_fear_radius + ROUNDING_CM);
    while (!search_is_over(&search)) {
        search_next(&search);
        for (uint32_t at = 0; at < search.count; at++) {
            const uint32_t i = search.found[at];
            add_fright(block, splat(grid->x[i], grid->y[i]), block->traits.fear_radius,
                       wide_splat(1), sum);
        }
    }
}

// The acceleration of fear: no harder than the strongest cause of it could give alone.
INLINE WideVec flight(const Block *block, Fright fright)
{
    Wide length = wide_sqrt(dot(fright.push, fright.push));
    Wide cap =
        wide_select(wide_less(fright.strongest, length), fright.strongest / length, wide_splat(1));
    return times(fright.push, cap * block->traits.fear);
}

// The nearest of a band to each lane, but for any on its very spot, such as itself.
typedef struct Leader {
    Wide distance_squared; // the fear radius squared, if there is none within that
    WideVec offset, drift;
    Wide radius;
} Leader;

INLINE Leader find_leader(const Band *band, const Block *block)
{
    const Grid *grid = &band->grid;
    const Wide zero = wide_splat(0), range = block->traits.fear_radius;
    Leader best = {range * range, {zero, zero}, {zero, zero}, zero};
    Search search;
    search_start(&search, grid, block->box, block->largest_fear_radius + ROUNDING_CM);
    while (!search_is_over(&search)) {
        search_next(&search);
        for (uint32_t at = 0; at < search.count; at++) {
            const uint32_t i = search.found[at];
            WideVec offset = offset_to(grid, block, i);
            Wide square = dot(offset, offset);
            Mask nearer =
                mask_and(wide_less(zero, square), wide_less(square, best.distance_squared));
            best.distance_squared = wide_select(nearer, square, best.distance_squared);
            best.offset = choose(nearer, offset, best.offset);
            best.drift = choose(nearer, drift_of(grid, block, i), best.drift);
            best.radius = wide_select(nearer, wide_splat(band->members.items[grid->id[i]].radius),
                                      best.radius);
        }
    }
    return best;
}

// The acceleration toward a leader. It has whatever share of `fear` that fright has not taken.
INLINE WideVec following(const Band *band, const Block *block, Fright fright)
{
    const Wide zero = wide_splat(0), range = block->traits.fear_radius;
    const Leader leader = find_leader(band, block);
    Wide distance = wide_sqrt(leader.distance_squared);
    WideVec toward = times(leader.offset, wide_splat(1) / distance);
    Wide left_cm = distance - leader.radius - block->traits.rest_distance;
    Wide lacking = left_cm * wide_splat(CLOSING_RATE) + dot(leader.drift, toward);
    Wide calm = wide_max(wide_splat(1) - wide_sqrt(dot(fright.push, fright.push)), zero);
    Wide most = block->traits.fear * calm;
    Wide pull = wide_min(wide_max(lacking * wide_splat(FOLLOWING_RATE), -most), most);
    return keep(wide_less(leader.distance_squared, range * range), times(toward, pull));
}

// As if every lane heeded these bands.
INLINE WideVec fear_and_follow(const Crowd *crowd, const Block *block, Heeded heeded)
{
    Fright fright = {splat(0, 0), wide_splat(0)};
    if (crowd->threat_grid.count > 0) {
        fright = fright_of_threats(crowd, block, heeded);
    }
    if (heeded.feared != NO_BAND) {
        add_fright_of_band(&crowd->bands[heeded.feared], block, &fright);
    }
    WideVec acceleration = flight(block, fright);
    if (heeded.followed != NO_BAND) {
        acceleration = plus(acceleration, following(&crowd->bands[heeded.followed], block, fright));
    }
    return acceleration;
}

// Each sort of body in the block is worked out in turn, and its lanes alone keep the answer. So a
// lane's bits do not depend on what shares its block.
static __attribute__((noinline)) void heed_bands(const Crowd *crowd, const Block *block,
                                                 WideVec *acceleration)
{
    const uint32_t *indices = &crowd->grid.traits[block->first];
    *acceleration = splat(0, 0);
    for (uint32_t unset = first_lanes(block->count); unset != 0;) {
        uint32_t index = indices[__builtin_ctz(unset)];
        Mask alike = ids_equal(ids_load(indices), ids_splat(index));
        *acceleration =
            choose(alike, fear_and_follow(crowd, block, crowd->heeded[index]), *acceleration);
        unset &= ~mask_bits(alike);
    }
}

// The acceleration of fear and of following. Only a block that heeds a band pays for bands.
INLINE WideVec fear(const Crowd *crowd, const Block *block)
{
    if (!block->heeds_bands) {
        return fear_and_follow(crowd, block, (Heeded){NO_BAND, NO_BAND});
    }
    WideVec acceleration;
    heed_bands(crowd, block, &acceleration);
    return acceleration;
}
