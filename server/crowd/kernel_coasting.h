// Part of kernel.h: coasting, by which a large crowd does a third of the work.
//
// What steers a member changes little from tick to tick. So one that is clear of the others keeps
// its acceleration until its rows next have their turn to look, as in the multiple time steps of
// Streett, Tildesley and Saville (1978). That includes its drive and its fear; only the ground
// acts in each tick.
//
// Each lane decides for itself. A block is searched if any of its lanes looks, but those that coast
// take nothing from that.

#pragma once

// A member that swerves harder than this looks again in the next tick.
static const float MOST_COASTING_CM_PER_S2 = 600;
// A swerve eases as it takes effect, so only this share of it is held.
static const float HELD_SWERVE = 0.7f;

// Zero for the lanes that must look.
INLINE WideVec load_held(const Crowd *crowd, const Block *block)
{
    return (WideVec){load_lanes(&crowd->vx[block->first], block->count),
                     load_lanes(&crowd->vy[block->first], block->count)};
}

// It comes during the search.
INLINE void prefetch_held(const Crowd *crowd, const Block *block, uint32_t lanes)
{
    for (lanes &= block->coasting_lanes; lanes != 0; lanes &= lanes - 1) {
        uint32_t id = crowd->grid.id[block->first + (uint32_t)__builtin_ctz(lanes)];
        memory_prefetch_to_write(&crowd->held[id]);
    }
}

// For the lanes that have looked.
INLINE void store_held(const Crowd *crowd, const Block *block, uint32_t lanes, WideVec pull,
                       WideVec turn, const Meetings *meetings)
{
    const Wide most = wide_splat(MOST_COASTING_CM_PER_S2 * MOST_COASTING_CM_PER_S2);
    Mask is_calm = mask_and(wide_at_most(dot(turn, turn), most),
                            wide_at_most(meetings->closeness, wide_splat(0)));
    pull = plus(pull, times(turn, wide_splat(HELD_SWERVE)));
    float x[LANES], y[LANES];
    wide_store(x, wide_keep(is_calm, pull.x));
    wide_store(y, wide_keep(is_calm, pull.y));
    for (lanes &= block->coasting_lanes; lanes != 0; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        crowd->held[crowd->grid.id[block->first + lane]] = (Vec2){x[lane], y[lane]};
    }
}
