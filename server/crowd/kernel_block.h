// Part of kernel.h: loading a block of bodies into lanes.

#pragma once

#define NO_TRAITS UINT32_MAX

_Static_assert(LANES <= GRID_PADDING, "a load may start at the grid's last body");
_Static_assert(64 % LANES == 0, "add_meetings() packs whole masks into a word");
_Static_assert(sizeof(Wide) == sizeof(WideId), "set_field() treats the two alike");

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

// For may_close(), which says why each is four thirds of what its name suggests.
typedef struct PairFilter {
    Wide seconds, within_squared;
} PairFilter;

// What follows from the lanes' traits and those of another body. The next body nearly always has
// the same, so it is kept.
typedef struct PairTerms {
    uint32_t traits;              // the other's
    Wide neighbour_range_squared; // negative where they do not flock together
    Wide meeting_range_squared;
    Wide radii, clearance_squared, elbow_room_squared;
    PairFilter passing, touching;
} PairTerms;

typedef struct Block {
    uint32_t first, count;
    WideVec position, velocity;
    WideId id;
    uint32_t coasting_lanes; // a bit for each of the `count` that may
    Box box;                 // of the centres of those that look
    float others_radius;     // no body that it can meet is larger

    // The traits, and what follows from them. These are kept while the blocks are alike.
    uint32_t loaded_traits; // what all lanes hold, or NO_TRAITS if they differ
    WideTraits traits;
    Wide core_squared; // within which avoidance grows no more
    Wide swerve_rate;
    Wide stiff; // 1 or 0, by traits_are_stiff()
    bool has_stiff_lane, heeds_bands;
    uint32_t lanes_that_may_coast;
    float reach_cm, largest_fear_radius;
    PairTerms pair;
} Block;

INLINE PairFilter pair_filter(Wide seconds, Wide within_cm)
{
    const Wide slack = wide_splat(4.0f / 3);
    within_cm += wide_splat(ROUNDING_CM);
    return (PairFilter){seconds * slack, within_cm * within_cm * slack};
}

// Sets one field of the masked lanes' traits, whichever of the two types it has.
INLINE void set_field(void *wide, Mask mask, const void *field)
{
    Wide lanes;
    float value;
    memcpy(&lanes, wide, sizeof lanes);
    memcpy(&value, field, sizeof value);
    lanes = wide_select(mask, wide_splat(value), lanes);
    memcpy(wide, &lanes, sizeof lanes);
}

INLINE void set_traits(Block *block, Mask mask, const Traits *own)
{
    float meeting_cm =
        float_max(MEETING_RANGE_CM, own->radius + block->others_radius + MEETING_MARGIN_CM);
    block->reach_cm =
        float_max(block->reach_cm, float_max(own->neighbour_radius, meeting_cm) + ROUNDING_CM);
    block->largest_fear_radius = float_max(block->largest_fear_radius, own->fear_radius);
#define SET(field) set_field(&block->traits.field, mask, &own->field)
    SET(radius);
    SET(foresight);
    SET(neighbour_radius);
    SET(rest_distance);
    SET(responsiveness);
    SET(alignment);
    SET(damping);
    SET(cruise_speed);
    SET(fear);
    SET(fear_radius);
    SET(group);
    SET(count_herders);
#undef SET
    bool is_stiff = traits_are_stiff(own);
    block->stiff = wide_select(mask, wide_splat(is_stiff), block->stiff);
    block->has_stiff_lane |= is_stiff;
}

static void load_traits(Block *block, const Crowd *crowd)
{
    const uint32_t *indices = &crowd->grid.traits[block->first];
    block->reach_cm = block->largest_fear_radius = 0;
    block->has_stiff_lane = block->heeds_bands = false;
    block->lanes_that_may_coast = 0;
    for (uint32_t unset = first_lanes(block->count); unset != 0;) {
        uint32_t index = indices[__builtin_ctz(unset)];
        Mask alike = ids_equal(ids_load(indices), ids_splat(index));
        set_traits(block, alike, &crowd->traits[index]);
        block->heeds_bands |= crowd->heeded && heeds_any(crowd->heeded[index]);
        if (crowd->held && crowd->may_coast[index]) {
            block->lanes_that_may_coast |= mask_bits(alike);
        }
        unset &= ~mask_bits(alike);
    }

    const WideTraits *own = &block->traits;
    Wide core = wide_max(own->radius, wide_splat(SAME_SPOT_CM));
    block->core_squared = core * core;
    block->pair.traits = NO_TRAITS;
    // A foresight too short to see anything counts as none, or its rate could be infinite.
    block->swerve_rate = wide_keep(wide_less(wide_splat(1e-6f), own->foresight),
                                   wide_splat(SWERVE_RATE) / own->foresight);
}

INLINE void load_pair_terms(Block *block, const Crowd *crowd, uint32_t traits)
{
    const WideTraits *own = &block->traits;
    const Traits *other = &crowd->traits[traits];
    Mask flocks = other->group == GROUP_HERDERS ? ids_differ(own->count_herders, ids_splat(0))
                                                : ids_equal(own->group, ids_splat(other->group));
    Wide radii = own->radius + wide_splat(other->radius), tick = wide_splat(TICK_SECONDS);
    Wide range = wide_max(wide_splat(MEETING_RANGE_CM), radii + wide_splat(MEETING_MARGIN_CM));
    Wide clearance = radii + wide_splat(PASSING_GAP_CM);
    Wide elbow_room = radii + wide_splat(COASTING_GAP_CM);
    block->pair = (PairTerms){
        .traits = traits,
        .neighbour_range_squared =
            wide_select(flocks, own->neighbour_radius * own->neighbour_radius, wide_splat(-1)),
        .meeting_range_squared = range * range,
        .radii = radii,
        .clearance_squared = clearance * clearance,
        .elbow_room_squared = elbow_room * elbow_room,
        .passing = pair_filter(wide_max(own->foresight, tick), clearance),
        .touching = pair_filter(tick, radii + wide_splat(CLEAR_GAP_CM)),
    };
}

INLINE const PairTerms *pair_terms(Block *block, const Crowd *crowd, uint32_t traits)
{
    if (__builtin_expect(traits != block->pair.traits, 0)) {
        load_pair_terms(block, crowd, traits);
    }
    return &block->pair;
}

// A box round these lanes' centres. There is at least one.
INLINE Box bounds_of_lanes(const Grid *grid, uint32_t first, uint32_t lanes)
{
    const float *x = &grid->x[first], *y = &grid->y[first];
    Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    if (lanes == first_lanes(LANES)) {
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < LANES; lane++) {
            box = box_include(box, (Vec2){x[lane], y[lane]});
        }
        return box;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        box = box_include(box, (Vec2){x[__builtin_ctz(lanes)], y[__builtin_ctz(lanes)]});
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

    uint32_t traits = grid->traits[first];
    Mask differs = ids_differ(ids_load(&grid->traits[first]), ids_splat(traits));
    bool is_mixed = (mask_bits(differs) & first_lanes(count)) != 0;
    if (is_mixed || traits != block->loaded_traits) {
        load_traits(block, crowd);
        block->loaded_traits = is_mixed ? NO_TRAITS : traits;
    }
    block->coasting_lanes = block->lanes_that_may_coast & first_lanes(count);
}

INLINE WideVec offset_to(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(splat(grid->x[other], grid->y[other]), block->position);
}

// The other's velocity less its own.
INLINE WideVec drift_of(const Grid *grid, const Block *block, uint32_t other)
{
    return minus(splat(grid->vx[other], grid->vy[other]), block->velocity);
}
