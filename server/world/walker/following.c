// Steers walkers along their paths.
//
// A walker's velocity is what its path asks for, plus a deflection by other bodies, which
// fades. So one that is alone keeps exactly to its path at its top speed, and one in a crowd
// dodges and is pushed as a flock member is.

#include "geometry/trig.h"
#include "world/flock/bodies.h"
#include "world/flock/flock.h"
#include "world/ground/world_ground.h"
#include "world/walker/merging.h"
#include "world/walker/parked.h"
#include "world/walker/stalls.h"
#include "world/walker/turns.h"
#include "world/walker/walker_state.h"

enum {
    LOOK_EVERY_TICKS = 8,
    SURVEY_EVERY_TICKS = 16,
    CHECK_EVERY_TICKS = TICKS_PER_SECOND,
    GIVE_WAY_TICKS = 12,
    LEAST_BACK_OFF_TICKS = 10,
    MOST_BACK_OFF_TICKS = 40,
};

static const float FADE_PER_S = 4;
static const float FLOCK_PULL_PER_S = 4;
static const float LOOK_AHEAD_CM = 300;
static const float ON_PATH_CM = 2;
static const float PRESSING_GAP_CM = 10;
static const float SHARP_TURN_COSINE = 0.7f;
// A walker that makes less than this share of its top speed is in a jam.
static const float JAMMED_SHARE = 0.15f;

// A walker has passed a corner once it is at it or beyond it, or has been pushed to where the way
// to the next point no longer bends round it.
static bool has_passed(const Vec2 *corner, Vec2 position)
{
    Vec2 onward = vec2_subtract(corner[1], corner[0]);
    Vec2 approach = vec2_subtract(corner[0], position);
    float turn = vec2_cross(vec2_subtract(corner[0], corner[-1]), onward);
    return vec2_length(approach) < ON_PATH_CM || vec2_dot(approach, onward) <= 0 ||
           vec2_cross(approach, onward) * turn <= 0;
}

// Where a step of that length along the path ends. It stops short rather than cut a sharp turn.
static Vec2 step_along(WalkerPath path, uint32_t next, Vec2 at, float length)
{
    Vec2 first = vec2_direction_or(vec2_subtract(path.points[next], at), (Vec2){0});
    for (uint32_t i = next; i < path.count; i++) {
        Vec2 leg = vec2_subtract(path.points[i], at);
        float leg_length = vec2_length(leg);
        if (i > next && vec2_dot(leg, first) < SHARP_TURN_COSINE * leg_length) {
            break;
        }
        if (leg_length > length) {
            return vec2_add_scaled(at, leg, length / leg_length);
        }
        length -= leg_length;
        at = path.points[i];
    }
    return at;
}

// Whether it has been pushed off its path, and to somewhere with an edge in its way.
static bool is_cut_off_from_path(World *world, const Walker *walker, WalkerPath path, Vec2 position)
{
    Edge leg = {path.points[walker->next - 1], path.points[walker->next], 0};
    if (edge_distance(leg, position) < ON_PATH_CM) {
        return false;
    }
    Vec2 ahead = vec2_limit(vec2_subtract(leg.b, position), LOOK_AHEAD_CM);
    Ball probe = {{position, vec2_scale(ahead, TICKS_PER_SECOND)},
                  actor_at(world, walker->slot)->radius / 2,
                  walker->slot};
    Motion moved = ground_slide(world_ground(world), probe, &walkers_of(world)->edges);
    return !vec2_equal(moved.velocity, probe.motion.velocity);
}

// Has the walkers that stand just ahead of this one step out of its way. False if there are none.
static bool ask_for_room(World *world, const Walker *walker, Vec2 wanted)
{
    Walkers *walkers = walkers_of(world);
    Vec2 position = actor_position(world, walker->slot);
    float reach = actor_at(world, walker->slot)->radius + PRESSING_GAP_CM;
    walkers->nearby.count = 0;
    bodies_in_circle(world, position, reach + bodies_largest_radius(world), &walkers->nearby);
    bool has_asked = false;
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        Walker *other = TABLE_FIND(&walkers->rows, walkers->nearby.items[i]);
        if (!other || walker_is_under_way(world, other) || walker_is_queued(world, other) ||
            !walker_is_free(world, other) || walker_flocks(world, other)) {
            continue;
        }
        const Actor *actor = actor_at(world, other->slot);
        Vec2 offset = vec2_subtract(actor_position(world, other->slot), position);
        if (vec2_dot(offset, wanted) > 0 && vec2_length(offset) < reach + actor->radius) {
            Vec2 away = vec2_direction_or(offset, (Vec2){0});
            other->sidestep = vec2_scale(away, actor->max_speed);
            other->sidestep_until = world->tick + GIVE_WAY_TICKS;
            has_asked = true;
        }
    }
    return has_asked;
}

static bool lacks_progress(const Walker *walker, Vec2 position, float speed)
{
    float least_cm = JAMMED_SHARE * speed * CHECK_EVERY_TICKS * TICK_SECONDS;
    return walker->check_at > 0 && vec2_distance(walker->last_seen, position) < least_cm;
}

bool walker_is_jammed(const World *world, const Walker *walker)
{
    return world->tick + 1 >= walker->check_at &&
           lacks_progress(walker, actor_position(world, walker->slot),
                          actor_at(world, walker->slot)->max_speed);
}

// Bodies that press on each other evenly, as in a doorway, would do so for ever. So some of those
// that are getting nowhere back off for a moment, each its own way.
static void check_progress(World *world, Walker *walker, Vec2 position, Vec2 wanted)
{
    bool is_jammed = lacks_progress(walker, position, vec2_length(wanted));
    walker->last_seen = position;
    walker->check_at = world->tick + CHECK_EVERY_TICKS;
    if (!is_jammed) {
        return;
    }
    walker_replan_soon(walker);
    stall_begin(world, walker);
    Random random = world_random(world, actor_id(world, walker->slot), SYSTEM_WALKERS);
    random = random_stream(random.state, world->tick);
    const Diversion *diversion = walker_diversion(world, walker);
    bool may_ask = !diversion || diversion->kind != DIVERSION_HOME;
    if (!(may_ask && ask_for_room(world, walker, wanted)) && random_below(&random, 2)) {
        walker->sidestep = vec2_rotate(wanted, trig_direction(random_between(&random, 100, 260)));
        walker->sidestep_until = world->tick + LEAST_BACK_OFF_TICKS +
                                 random_below(&random, MOST_BACK_OFF_TICKS - LEAST_BACK_OFF_TICKS);
        walker->check_at = 0;
    }
}

static Vec2 follow_path(World *world, Walker *walker, float speed)
{
    if (world->tick < walker->sidestep_until) {
        return walker->sidestep;
    }
    WalkerPath path = walker_path(world, walker);
    assert(walker->next > 0 && walker->next < path.count); // a corner has a point before it
    Vec2 position = actor_position(world, walker->slot);
    while (walker->next + 1 < path.count && has_passed(&path.points[walker->next], position)) {
        walker->next++;
    }
    if ((world->tick + walker->slot) % LOOK_EVERY_TICKS == 0 &&
        is_cut_off_from_path(world, walker, path, position)) {
        walker_replan_soon(walker);
    }
    Vec2 target = step_along(path, walker->next, position, speed * TICK_SECONDS);
    Vec2 wanted = vec2_scale(vec2_subtract(target, position), TICKS_PER_SECOND);
    wanted = merge_into_file(world, walker, wanted);
    if (world->tick >= walker->check_at) {
        check_progress(world, walker, position, wanted);
    }
    return wanted;
}

// Looks along its path for parked bodies and narrow passages.
static void survey(World *world, Walker *walker)
{
    bool is_new_path = walker->planned_at == world->tick;
    if ((!is_new_path && (world->tick + walker->slot) % SURVEY_EVERY_TICKS != 0) ||
        walker->path.size == 0 || !walker_is_free(world, walker)) {
        return;
    }
    if (detour_review(world, walker)) {
        walker_replan_soon(walker);
    }
    float stride_cm = actor_at(world, walker->slot)->max_speed * SURVEY_EVERY_TICKS * TICK_SECONDS;
    turn_look_ahead(world, walker, stride_cm, is_new_path);
}

static void steer(World *world, Walker *walker)
{
    Slot slot = walker->slot;
    Vec2 last_wanted = walker->wanted, last_deflection = walker->deflection;
    walker->wanted = walker->deflection = (Vec2){0};
    bool is_free = walker_is_free(world, walker);
    bool flocks = walker_flocks(world, walker);
    Vec2 *velocity = &world->motions.items[slot].velocity;
    if (!is_free ||
        (!walker_is_under_way(world, walker) && world->tick >= walker->sidestep_until)) {
        walker->check_at = 0;
        *velocity = is_free && !flocks ? (Vec2){0} : *velocity;
        if (is_free && flocks && walker_is_waiting(world, walker)) {
            bodies_want_velocity(world, slot, (Vec2){0}, FLOCK_PULL_PER_S);
        }
        return;
    }
    float max_speed = actor_at(world, slot)->max_speed;
    if (flocks) {
        float cruise_speed = flock_cruise_speed(world, slot);
        float speed = cruise_speed > 0 ? float_min(cruise_speed, max_speed) : max_speed;
        bodies_want_velocity(world, slot, follow_path(world, walker, speed), FLOCK_PULL_PER_S);
        return;
    }
    walker->wanted = follow_path(world, walker, max_speed);
    // Speed that it lost by brushing a wall is not missed in the next tick.
    Vec2 deflection = bodies_met_only_ground(world, slot) ? last_deflection
                                                          : vec2_subtract(*velocity, last_wanted);
    walker->deflection = vec2_scale(deflection, 1 - FADE_PER_S * TICK_SECONDS);
    *velocity = vec2_limit(vec2_add(walker->wanted, walker->deflection), max_speed);
}

void walkers_steer(World *world)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        survey(world, &walkers->rows.items[i]);
        steer(world, &walkers->rows.items[i]);
    }
}
