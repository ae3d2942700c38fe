// Part of kernel.h: vectors of wide floats, and loading a block of bodies into lanes.

#pragma once

#define INLINE static inline __attribute__((always_inline))

#define NO_TRAITS UINT32_MAX

_Static_assert(LANES <= GRID_PADDING, "a load may start at the grid's last body");

typedef struct WideVec {
    Wide x, y;
} WideVec;

INLINE WideVec splat(float x, float y)
{
    return (WideVec){wide_splat(x), wide_splat(y)};
}

INLINE WideVec load(const float *x, const float *y)
{
    return (WideVec){wide_load(x), wide_load(y)};
}

INLINE WideVec plus(WideVec a, WideVec b)
{
    return (WideVec){a.x + b.x, a.y + b.y};
}

INLINE WideVec minus(WideVec a, WideVec b)
{
    return (WideVec){a.x - b.x, a.y - b.y};
}

INLINE WideVec times(WideVec v, Wide factor)
{
    return (WideVec){v.x * factor, v.y * factor};
}

INLINE WideVec keep(Mask mask, WideVec v)
{
    return (WideVec){wide_keep(mask, v.x), wide_keep(mask, v.y)};
}

INLINE WideVec clamp(WideVec v, WideVec least, WideVec most)
{
    return (WideVec){wide_min(wide_max(v.x, least.x), most.x),
                     wide_min(wide_max(v.y, least.y), most.y)};
}

INLINE Wide dot(WideVec a, WideVec b)
{
    return a.x * b.x + a.y * b.y;
}

INLINE Wide cross(WideVec a, WideVec b)
{
    return a.x * b.y - a.y * b.x;
}

// As trig_heading(), to a ten-thousandth of a degree. The polynomial meets the arctangent, in
// degrees, at Chebyshev's nodes over the slopes from 0 to 1.
INLINE Wide heading_of(WideVec v)
{
    static const float COEFFICIENTS[] = {0.4382184f, -2.0832992f, 4.7627949f, -7.7050585f,
                                         11.38584f,  -19.094207f, 57.295735f};
    const Wide zero = wide_splat(0), half_turn = wide_splat(180);
    Wide across = wide_max(v.x, -v.x), down = wide_max(v.y, -v.y);
    Wide longer = wide_max(across, down);
    Wide slope = wide_keep(wide_less(zero, longer), wide_min(across, down) / longer);
    Wide angle = wide_splat(COEFFICIENTS[0]);
#pragma GCC unroll 6
    for (int i = 1; i < 7; i++) {
        angle = angle * (slope * slope) + wide_splat(COEFFICIENTS[i]);
    }
    angle *= slope;
    angle = wide_select(wide_less(across, down), wide_splat(90) - angle, angle);
    angle = wide_select(wide_less(v.x, zero), half_turn - angle, angle);
    return wide_select(mask_and(wide_less(v.y, zero), wide_less(angle, half_turn)), -angle, angle);
}

// A bit for each of the first `count` lanes.
INLINE uint32_t first_lanes(uint32_t count)
{
    return LANES == 1 ? 1 : (1U << (count < LANES ? count : LANES)) - 1;
}

// Each lane's traits.
typedef struct WideTraits {
    Wide radius, foresight, neighbour_radius, rest_distance, responsiveness, alignment, damping;
    Wide cruise_speed, fear, fear_radius;
    WideId group, count_herders;
} WideTraits;

typedef struct Block {
    WideVec position, velocity;
    WideId id;
    WideTraits traits;
    Wide range_squared; // of neighbours
    Wide core_squared;  // within which avoidance grows no more
    Wide berth;         // its own part of the distance at which it passes others
    Wide twice_horizon;

    uint32_t first, count;
    Box box; // of the centres
    float largest_radius, largest_neighbour_radius, largest_fear_radius;
    float longest_horizon; // of foresight, or of contact if that is longer
    Vec2 pace;
    float pace_spread;      // no lane's velocity is farther than this from the pace
    bool is_mixed;          // the lanes' traits differ
    uint32_t loaded_traits; // what all lanes hold, if they are not mixed
} Block;

// One field of each lane's traits, whichever of the two types it has.
INLINE void gather_field(void *wide, const Traits *const traits[LANES], size_t offset)
{
    uint32_t lanes[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        memcpy(&lanes[lane], (const char *)traits[lane] + offset, sizeof(uint32_t));
    }
    memcpy(wide, lanes, sizeof lanes);
}

static void load_traits(Block *block, const Crowd *crowd)
{
    const Traits *traits[LANES];
    block->largest_radius = block->largest_neighbour_radius = block->largest_fear_radius = 0;
    block->longest_horizon = TICK_SECONDS;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const Traits *own =
            &crowd->traits[crowd->grid.traits[block->first + (lane < block->count ? lane : 0)]];
        traits[lane] = own;
        block->largest_radius = float_max(block->largest_radius, own->radius);
        block->largest_neighbour_radius =
            float_max(block->largest_neighbour_radius, own->neighbour_radius);
        block->largest_fear_radius = float_max(block->largest_fear_radius, own->fear_radius);
        block->longest_horizon = float_max(block->longest_horizon, own->foresight);
    }
#define GATHER(field) gather_field(&block->traits.field, traits, offsetof(Traits, field))
    GATHER(radius);
    GATHER(foresight);
    GATHER(neighbour_radius);
    GATHER(rest_distance);
    GATHER(responsiveness);
    GATHER(alignment);
    GATHER(damping);
    GATHER(cruise_speed);
    GATHER(fear);
    GATHER(fear_radius);
    GATHER(group);
    GATHER(count_herders);
#undef GATHER

    const WideTraits *own = &block->traits;
    Wide core = wide_max(own->radius, wide_splat(SAME_SPOT_CM));
    block->range_squared = own->neighbour_radius * own->neighbour_radius;
    block->core_squared = core * core;
    block->berth = own->radius + wide_splat(PASSING_GAP_CM + ROUNDING_CM);
    block->twice_horizon = wide_max(own->foresight, wide_splat(TICK_SECONDS)) * wide_splat(2);
}

INLINE Box bounds(const float *x, const float *y, uint32_t count)
{
    Box box = {{x[0], y[0]}, {x[0], y[0]}};
    for (uint32_t i = 1; i < count; i++) {
        box = box_include(box, (Vec2){x[i], y[i]});
    }
    return box;
}

// Lanes past `count` hold whatever follows in the grid. Their results are thrown away.
INLINE void load_block(Block *block, const Crowd *crowd, uint32_t first, uint32_t count)
{
    const Grid *grid = &crowd->grid;
    block->first = first;
    block->count = count;
    block->position = load(&grid->x[first], &grid->y[first]);
    block->velocity = load(&grid->vx[first], &grid->vy[first]);
    block->id = ids_load(&grid->id[first]);

    block->box = bounds(&grid->x[first], &grid->y[first], count);
    Box paces = bounds(&grid->vx[first], &grid->vy[first], count);
    block->pace = vec2_lerp(paces.min, paces.max, 0.5f);
    block->pace_spread = LANES == 1 ? 0 : vec2_distance(paces.min, paces.max) / 2;

    uint32_t traits = grid->traits[first];
    Mask differs = ids_differ(ids_load(&grid->traits[first]), ids_splat(traits));
    block->is_mixed = (mask_bits(differs) & first_lanes(count)) != 0;
    if (block->is_mixed || traits != block->loaded_traits) {
        load_traits(block, crowd);
        block->loaded_traits = block->is_mixed ? NO_TRAITS : traits;
    }
}
