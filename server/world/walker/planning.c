// Decides when walkers look for a path.
//
// Searches share a budget that is counted in steps, not in time, so that the world repeats. A
// search runs whole, and later ticks owe what it took beyond the budget. A walker that has to wait
// keeps to the path that it has, or stands if it has none.

#include "geometry/box_grid.h"
#include "world/actor/events.h"
#include "world/ground/world_ground.h"
#include "world/walker/parked.h"
#include "world/walker/walker_state.h"

enum {
    STEPS_PER_TICK = 50000,
    STEPS_PER_TICK_PER_WALKER = 10,
    STEPS_TO_BEGIN_A_SEARCH = 20,
    STEPS_TO_MESH_A_BODY = 500,
    MOST_STEPS_IN_A_SEARCH = 2000000,

    // The least age of a path before it is replaced. A moving obstacle changes the mesh every tick.
    SOON_TICKS = 5,
    LATER_TICKS = 15,
};

// A path that is nearly straight has little to gain from a new opening.
static const float LEAST_DETOUR_RATIO = 1.05f;

void walker_drop_path(World *world, Walker *walker)
{
    heap_free(&world->heap, &walker->path);
    walker->next = 0;
    walker->is_halted = false;
    walker->plan_at = 0;
    walker->check_at = walker->sidestep_until = 0;
}

static bool needs_path(const World *world, const Walker *walker)
{
    return walker_has_goal(walker) || walker_diversion(world, walker);
}

static Vec2 destination(const World *world, const Walker *walker)
{
    const Diversion *diversion = walker_diversion(world, walker);
    return diversion ? diversion->spot : walker->goal;
}

static void replan_at_age(Walker *walker, Tick age)
{
    Tick due = walker->planned_at + age;
    walker->plan_at = due < walker->plan_at ? due : walker->plan_at;
}

void walker_replan_soon(Walker *walker)
{
    replan_at_age(walker, SOON_TICKS);
}

static float mesh_radius(const World *world, const Walker *walker)
{
    return ceilf(actor_at(world, walker->slot)->radius / NAV_RADIUS_STEP_CM) * NAV_RADIUS_STEP_CM;
}

static bool changed_under_path(const World *world, const Walker *walker, WalkerPath ahead)
{
    const Nav *nav = world_nav(world);
    float radius = mesh_radius(world, walker);
    const Vec2 leg[] = {actor_position(world, walker->slot), ahead.points[0]};
    if (ahead.count > 1) { // a rounded corner has many legs, and one query can spare them all
        Box bounds = box_include(box_of_points(ahead.points, ahead.count), leg[0]);
        if (!nav_changed_near(nav, bounds, radius, walker->slot)) {
            return false;
        }
    }
    return nav_changed_along(nav, leg, 2, radius, walker->slot) ||
           (ahead.count > 1 &&
            nav_changed_along(nav, ahead.points, ahead.count, radius, walker->slot));
}

// No way through an opening is shorter than the straight lines to it and from it.
static bool may_have_short_cut(const World *world, const Walker *walker, WalkerPath ahead,
                               const Openings *openings)
{
    Vec2 position = actor_position(world, walker->slot);
    float length = vec2_distance(position, ahead.points[0]);
    for (uint32_t i = 1; i < ahead.count; i++) {
        length += vec2_distance(ahead.points[i - 1], ahead.points[i]);
    }
    Vec2 goal = destination(world, walker);
    if (length < vec2_distance(position, goal) * LEAST_DETOUR_RATIO) {
        return false;
    }
    for (uint32_t i = 0; i < openings->count; i++) {
        Box box = box_grow(openings->boxes[i], mesh_radius(world, walker));
        float there = vec2_distance(position, box_clamp(box, position));
        if (there + vec2_distance(box_clamp(box, goal), goal) < length) {
            return true;
        }
    }
    return false;
}

static void notice_changes(const World *world, Walker *walker, const Openings *openings)
{
    WalkerPath path = walker_path(world, walker);
    if (path.count > 0) {
        assert(walker->next < path.count);
        WalkerPath ahead = {path.points + walker->next, path.count - walker->next};
        if (changed_under_path(world, walker, ahead)) {
            walker_replan_soon(walker);
        } else if (openings->count > 0 && may_have_short_cut(world, walker, ahead, openings)) {
            replan_at_age(walker, LATER_TICKS);
        }
    }
    if (walker->state == WALK_BLOCKED &&
        nav_changed_near(world_nav(world), walker->watched, mesh_radius(world, walker),
                         walker->slot)) {
        replan_at_age(walker, LATER_TICKS);
    }
}

void walkers_notice_changes(World *world)
{
    Walkers *walkers = walkers_of(world);
    Openings openings = world_take_openings(world);
    if (openings.count == 0 && !nav_has_changes(world_nav(world))) {
        return;
    }
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        Walker *walker = &walkers->rows.items[i];
        if (needs_path(world, walker) && walker->plan_at > walker->planned_at + SOON_TICKS) {
            notice_changes(world, walker, &openings);
        }
    }
    nav_forget_changes(world_nav(world));
}

// Notes whether the path that was found, which ends there, is a way to the goal.
static void judge_path(World *world, Walker *walker, NavPath found, Vec2 end)
{
    bool is_blocked = found.result != NAV_FOUND && !walker_reaches_from(world, walker, end);
    if (is_blocked && walker->state != WALK_BLOCKED) {
        event_emit_naming(world, EVENT_BLOCKED, walker->slot, actor_resolve(world, walker->place));
    }

    // One that has halted does not shuffle about after a spot that is hardly any better.
    WalkerPath old = walker_path(world, walker);
    walker->is_halted =
        walker->is_halted && is_blocked && old.count > 0 &&
        vec2_distance(old.points[old.count - 1], end) < actor_at(world, walker->slot)->radius;
    walker->state = is_blocked ? WALK_BLOCKED : WALK_GOING;
    walker->watched = is_blocked ? found.watched : (Box){0};
}

static void take_path(World *world, Walker *walker, NavPath found)
{
    Vec2 position = actor_position(world, walker->slot);
    Vec2 end = found.count > 0 ? found.points[found.count - 1] : position;
    if (!walker_diversion(world, walker)) {
        judge_path(world, walker, found, end);
    }
    const Vec2 short_way[] = {position, end};
    bool is_whole = found.count >= 2;
    heap_store(&world->heap, &walker->path, is_whole ? found.points : short_way,
               (is_whole ? found.count : 2) * sizeof(Vec2));
    walker->next = 1;
    walker->planned_at = world->tick;
    walker->plan_at = NEVER;
}

static void plan(World *world, Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    Edges *hulls = &walkers->edges;
    detour_list_hulls(world, walker->slot, hulls);
    const NavQuery query = {
        .from = actor_position(world, walker->slot),
        .to = destination(world, walker),
        .radius = mesh_radius(world, walker),
        .walker = walker->slot,
        .approach = true,
        .most_steps = MOST_STEPS_IN_A_SEARCH,
    };
    NavPath found = nav_find_path_round(world_nav(world), query, hulls->items, hulls->count);
    walkers->steps_owed += (uint64_t)STEPS_TO_BEGIN_A_SEARCH + found.steps +
                           (uint64_t)hulls->count * STEPS_TO_MESH_A_BODY;
    take_path(world, walker, found);
}

void walkers_plan(World *world)
{
    Walkers *walkers = walkers_of(world);
    uint32_t count = walkers->rows.count;
    uint64_t budget = STEPS_PER_TICK + (uint64_t)count * STEPS_PER_TICK_PER_WALKER;
    for (uint32_t turns = 0; turns < count && walkers->steps_owed < budget; turns++) {
        walkers->next_to_plan %= count;
        Walker *walker = &walkers->rows.items[walkers->next_to_plan++];
        if (walker->plan_at <= world->tick && needs_path(world, walker) &&
            walker_is_free(world, walker)) {
            plan(world, walker);
        }
    }
    walkers->steps_owed -= walkers->steps_owed < budget ? walkers->steps_owed : budget;
}
