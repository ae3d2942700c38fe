// Part of kernel.h: the limits on stiffness that traits.h leaves to each tick. They leave the
// bits of a lane that is not stiff as they are, so it does not matter who shares its block.

#pragma once

// The most that k dt dt may come to for spacing, where k is Gershgorin's bound on its stiffness.
static const float MOST_SPACING_LOAD = 0.5f;
// Per second: the least alignment, with half the damping, of a member that is at that limit.
static const float CALMING_RATE = 0.5f * TICKS_PER_SECOND;
// More contacts than this share the yield of so many.
static const float MOST_FULL_CONTACTS = 1.25f;

// With a rest distance beyond the neighbour radius, avoidance would start with a jump, and kick
// each body that crossed that edge. So it is lowered until a lone pair rests on the edge.
INLINE void soften_edge(const Block *block, Wide rest_cubed, Flocking *flocking)
{
    const Wide one = wide_splat(1), reach = block->traits.neighbour_radius;
    Wide square = wide_max(reach * reach, block->core_squared);
    Wide shift = one / (square * wide_sqrt(square)) - one / wide_max(rest_cubed, one);
    Mask jumps = wide_less(wide_splat(0), shift);
    flocking->crowding = minus(flocking->crowding, keep(jumps, times(flocking->offsets, shift)));
}

// Weakens spacing and meetings to what a tick can follow. Each shrinks as a whole, and spacing
// with contact, so a contact that comes or goes does not upset their balance.
INLINE Gains limit_stiffness(const Block *block, Flocking *flocking, Meetings *meetings)
{
    const Wide one = wide_splat(1);
    const WideTraits *own = &block->traits;
    Wide rest_cubed = own->rest_distance * own->rest_distance * own->rest_distance;
    soften_edge(block, rest_cubed, flocking);

    // Each load is a share of its limit.
    Wide stiffness = own->responsiveness * (one + wide_splat(2) * rest_cubed * flocking->nearness);
    Wide spacing =
        block->stiff * stiffness * wide_splat(TICK_SECONDS * TICK_SECONDS / MOST_SPACING_LOAD);
    Wide contact = block->stiff * meetings->contacts * wide_splat(1 / MOST_FULL_CONTACTS);
    Wide swerves =
        block->stiff * meetings->urgency * block->swerve_rate * wide_splat(1 / SWERVE_RATE);
    contact = wide_max(contact, one);
    meetings->contact = times(meetings->contact, one / contact);
    meetings->swerve = times(meetings->swerve, one / wide_max(swerves, one));

    // A spring at the limit rings for ever unless its ends are damped against each other.
    Wide reached = wide_min(spacing, one);
    Wide calming = reached * reached * (wide_splat(CALMING_RATE) - own->damping * wide_splat(0.5f));
    return (Gains){own->responsiveness / (wide_max(spacing, one) * contact),
                   wide_max(calming, own->alignment)};
}
