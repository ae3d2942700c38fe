// Walkers that all pressed on would wedge in the mouth of a passage, circle a small goal, or squash
// the crowd ahead. So at those places each lets any that is ahead of it go first.

#include "world/walker/merging.h"

#include "world/flock/bodies.h"
#include "world/walker/stalls.h"

enum {
    LOOK_EVERY_TICKS = 2,
    // Walkers that have all let each other go first for this long press on instead.
    MOST_DEFERRING_TICKS = 8 * TICKS_PER_SECOND,
};

static const float FILE_GAP_RADII = 0.1f;
static const float FILE_CLOSING_PER_S = 6;
static const float HEMMED_IN_RADII = 12;
// Shares of its speed.
static const float SLOWED_SHARE = 0.7f, HELD_UP_SHARE = 0.15f;

// The share of its speed at which a walker does not close on another that is ahead of it. Of two
// that converge, just one is ahead: the one that their bearings, taken together, point to.
static float share_behind(const World *world, const Walker *walker, const Walker *other,
                          Vec2 wanted)
{
    Motion ahead = world->motions.items[other->slot];
    Vec2 offset = vec2_subtract(ahead.position, actor_position(world, walker->slot));
    Vec2 toward = vec2_direction_or(offset, (Vec2){0});
    float lead =
        vec2_dot(toward, vec2_add(walker_bearing(world, walker), walker_bearing(world, other)));
    float closing = vec2_dot(wanted, toward);
    if (closing <= 0 || lead < 0 || (lead == 0 && other->slot > walker->slot)) {
        return 1;
    }
    float radius = actor_at(world, walker->slot)->radius;
    float gap_cm = vec2_length(offset) - radius - actor_at(world, other->slot)->radius;
    float allowed = float_max(vec2_dot(ahead.velocity, toward), 0) +
                    (gap_cm - FILE_GAP_RADII * radius) * FILE_CLOSING_PER_S;
    return float_clamp(allowed / closing, 0, 1);
}

// Whether it is about to reach a goal so small that a few others could keep each other from it.
static bool is_vying(const World *world, const Walker *walker)
{
    float radius = actor_at(world, walker->slot)->radius, near_cm = walker->reach + 2 * radius;
    return walker->reach < 2 * radius && vec2_distance_squared(actor_position(world, walker->slot),
                                                               walker->goal) < near_cm * near_cm;
}

// Whether other bodies have taken much of its speed, between walls that keep it from going round.
static bool is_running_into_crowd(const World *world, const Walker *walker, Vec2 wanted)
{
    if ((world->tick + walker->slot) % LOOK_EVERY_TICKS != 0) {
        return false;
    }
    float along = vec2_dot(world->motions.items[walker->slot].velocity, wanted);
    return along > 0 && along < SLOWED_SHARE * vec2_dot(wanted, wanted) &&
           stall_is_narrower_than(world, walker,
                                  HEMMED_IN_RADII * actor_at(world, walker->slot)->radius);
}

Vec2 merge_into_file(World *world, Walker *walker, Vec2 wanted)
{
    Walkers *walkers = walkers_of(world);
    if (is_running_into_crowd(world, walker, wanted)) {
        stall_begin(world, walker);
    }
    bool holds = turn_is_held(TABLE_FIND(&walkers->turns, walker->slot));
    Tick stalled = stall_ticks(world, walker);
    bool contends = (stalled > 0 || is_vying(world, walker)) && !walker_flocks(world, walker);
    if (!(holds || contends) || stalled > MOST_DEFERRING_TICKS) {
        return wanted;
    }
    float reach_cm = 2 * actor_at(world, walker->slot)->radius + walkers->largest_radius;
    walkers->nearby.count = 0;
    bodies_in_circle(world, actor_position(world, walker->slot), reach_cm, &walkers->nearby);
    float share = 1;
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        const Walker *other = TABLE_FIND(&walkers->rows, walkers->nearby.items[i]);
        if (other && other != walker && walker_is_under_way(world, other) &&
            (walkers_share_place(walker, other) ||
             (holds && turn_is_held(TABLE_FIND(&walkers->turns, other->slot))))) {
            share = float_min(share, share_behind(world, walker, other, wanted));
        }
    }
    if (share < HELD_UP_SHARE) {
        stall_begin(world, walker);
        walker->check_at = 0; // it is not jammed, and has no need to back off
    }
    return vec2_scale(wanted, share);
}
