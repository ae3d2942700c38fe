// What helps depends on who is just ahead. Behind a crowd that fills the room at its own point, a
// walker queues: it stands until the crowd thins. Behind others that stand, or that come the other
// way, it asks for a turn as if the place were narrow. If it holds one already, it lets others go
// first. It reports `blocked` when none of that can help.

#include "world/walker/stalls.h"

#include "world/actor/events.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/walker/turns.h"

enum {
    QUEUE_AFTER_TICKS = 3 * TICKS_PER_SECOND,
    // Where there seems to be room beside a crowd, it tries for this long to find it.
    QUEUE_ANYWHERE_TICKS = 20 * TICKS_PER_SECOND,
    FORCE_AFTER_TICKS = 2 * TICKS_PER_SECOND,
    YIELD_AFTER_TICKS = 4 * TICKS_PER_SECOND,
    REPORT_AFTER_TICKS = 10 * TICKS_PER_SECOND,
};

// In radii: how much nearer it must come, and how far off a wall still hems it in.
static const float PROGRESS_RADII = 2, HEMMED_IN_RADII = 8;
// A crowd that is wider than this share of its length is within the disc in which it arrives.
static const float FILLED_WIDTH_SHARE = 0.7f;

static float path_left_cm(const World *world, const Walker *walker)
{
    WalkerPath path = walker_path(world, walker);
    Vec2 at = actor_position(world, walker->slot);
    float length = 0;
    for (uint32_t i = walker->next; i < path.count; at = path.points[i++]) {
        length += vec2_distance(at, path.points[i]);
    }
    return length;
}

void stall_begin(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    if (!TABLE_FIND(&walkers->stalls, walker->slot)) {
        Stall *stall = TABLE_ADD(&walkers->stalls, walker->slot);
        stall->left_cm = path_left_cm(world, walker);
        stall->since = world->tick;
    }
}

Tick stall_ticks(const World *world, const Walker *walker)
{
    const Stall *stall = TABLE_FIND(&walkers_of(world)->stalls, walker->slot);
    return stall ? world->tick - stall->since : 0;
}

// Who is just ahead of a walker.
typedef struct Ahead {
    bool is_crowd, is_queue; // at its own place
    bool is_standing, is_oncoming;
    bool is_stubborn; // a body that takes no turns, such as a sheep
} Ahead;

static void note_neighbour(const World *world, const Walker *walker, const Walker *other,
                           Ahead *ahead)
{
    if (!walker_is_settled(world, other)) {
        ahead->is_oncoming |=
            walker_is_under_way(world, other) &&
            vec2_dot(walker_bearing(world, walker), walker_bearing(world, other)) < -0.5f;
    } else if (walker_diversion(world, walker) ||
               !(walkers_share_place(walker, other) || walker->state == WALK_BLOCKED)) {
        ahead->is_standing = true;
    } else if (walker_is_queued(world, other)) {
        // Each is behind one that is nearer, so a queue cannot hold itself up.
        ahead->is_queue |= path_left_cm(world, other) < path_left_cm(world, walker);
    } else {
        ahead->is_crowd = true;
    }
}

static Ahead look_ahead(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    Vec2 position = actor_position(world, walker->slot), bearing = walker_bearing(world, walker);
    float radius = actor_at(world, walker->slot)->radius;
    float reach_cm = radius + stall_queue_gap_cm(radius);
    walkers->nearby.count = 0;
    bodies_in_circle(world, position, reach_cm + bodies_largest_radius(world), &walkers->nearby);
    Ahead ahead = {0};
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        Slot slot = walkers->nearby.items[i];
        Vec2 offset = vec2_subtract(actor_position(world, slot), position);
        if (vec2_dot(offset, bearing) <= 0 ||
            vec2_length(offset) > reach_cm + actor_at(world, slot)->radius) {
            continue;
        }
        const Walker *other = TABLE_FIND(&walkers->rows, slot);
        if (other && walker_is_free(world, other)) {
            note_neighbour(world, walker, other, &ahead);
        } else {
            ahead.is_stubborn = true;
        }
    }
    return ahead;
}

static bool is_hemmed_in(const World *world, const Walker *walker)
{
    Ball ball = {world->motions.items[walker->slot], actor_at(world, walker->slot)->radius,
                 walker->slot};
    float room_cm = HEMMED_IN_RADII * ball.radius;
    return ground_clearance(world_ground(world), ball, room_cm, &walkers_of(world)->edges) <
           room_cm;
}

// How far it could go that way, up to the length of `way`.
static float room_toward(const World *world, const Walker *walker, Vec2 way)
{
    Vec2 position = actor_position(world, walker->slot);
    Ball probe = {step_between(position, vec2_add(position, way)), 1, walker->slot};
    Motion moved = ground_slide(world_ground(world), probe, &walkers_of(world)->edges);
    return vec2_distance(position, moved.position);
}

bool stall_is_narrower_than(const World *world, const Walker *walker, float width_cm)
{
    Vec2 aside = vec2_scale(vec2_perp(walker_bearing(world, walker)), width_cm);
    return room_toward(world, walker, aside) + room_toward(world, walker, vec2_scale(aside, -1)) <
           width_cm;
}

// Whether the crowd ahead fills ground that is too narrow for it to spread round its point.
static bool is_room_filled(const World *world, const Walker *walker)
{
    return stall_is_narrower_than(world, walker, FILLED_WIDTH_SHARE * path_left_cm(world, walker));
}

static bool should_queue(const World *world, const Walker *walker, const Stall *stall, Ahead ahead)
{
    Tick ticks = stall_ticks(world, walker);
    if (walker_flocks(world, walker)) {
        return false; // it could not stand still
    }
    return ahead.is_queue ||
           (ahead.is_crowd && (stall->is_queued || ticks >= QUEUE_ANYWHERE_TICKS ||
                               (ticks >= QUEUE_AFTER_TICKS && is_room_filled(world, walker))));
}

static void report(World *world, const Walker *walker, Stall *stall)
{
    if (!stall->has_reported && walker->state == WALK_GOING) {
        stall->has_reported = true;
        event_emit_naming(world, EVENT_BLOCKED, walker->slot, actor_resolve(world, walker->place));
    }
}

static void ask_for_way(World *world, const Walker *walker, Ahead ahead, Tick ticks)
{
    Turn *turn = TABLE_FIND(&walkers_of(world)->turns, walker->slot);
    bool is_forced = turn && world->tick < turn->forced_until;
    if (!is_forced && ticks >= FORCE_AFTER_TICKS && (ahead.is_standing || ahead.is_oncoming) &&
        is_hemmed_in(world, walker)) {
        turn_force(world, walker->slot);
    } else if (turn_is_held(turn) && ticks >= YIELD_AFTER_TICKS && ahead.is_oncoming) {
        turn_postpone(world, turn, TICKS_PER_SECOND);
    }
}

// False once the stall is over.
static bool review(World *world, Walker *walker, Stall *stall)
{
    float progress_cm = PROGRESS_RADII * actor_at(world, walker->slot)->radius;
    if (!walker_is_free(world, walker) ||
        (!stall->is_queued && (!walker_is_under_way(world, walker) ||
                               path_left_cm(world, walker) < stall->left_cm - progress_cm))) {
        return false;
    }
    Tick ticks = stall_ticks(world, walker);
    Ahead ahead = look_ahead(world, walker);
    bool was_queued = stall->is_queued;
    stall->is_queued = should_queue(world, walker, stall, ahead);
    if (walker_diversion(world, walker)) {
        return true;
    }
    if ((stall->is_queued || ahead.is_stubborn) && ticks >= REPORT_AFTER_TICKS) {
        report(world, walker, stall);
    }
    if (!stall->is_queued && !was_queued) {
        ask_for_way(world, walker, ahead, ticks);
    }
    return stall->is_queued || !was_queued;
}

void stalls_review(World *world)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = walkers->stalls.count; i-- > 0;) {
        Stall *stall = &walkers->stalls.items[i];
        if (!review(world, TABLE_GET(&walkers->rows, stall->slot), stall)) {
            TABLE_REMOVE(&walkers->stalls, stall->slot);
        }
    }
}
