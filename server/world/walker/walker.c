// Walkers' goals: setting them, and finding who has reached one. planning.c finds the paths, and
// following.c steers along them. Every few ticks comes a round: stalls.c looks at those that are
// stuck, turns.c says who may use each narrow passage, and yielding.c clears their way.
//
// Only a few fit within a goal's reach, so one that touches another that is already there has
// arrived too, if it is within the disc that so many would fill. Without that bound, a queue of
// walkers would arrive from one to the next, however long it was. Blocked walkers group round the
// nearest spot by touch alone. To spare most walkers a search for who they touch, each tick first
// measures every such group.

#include "crowd/crowd.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/trigger/steps.h"
#include "world/walker/parked.h"
#include "world/walker/stalls.h"
#include "world/walker/turns.h"
#include "world/walker/walker_state.h"
#include "world/walker/yielding.h"

// A goal with no reach at all could be missed by rounding for ever.
static const float LEAST_REACH_CM = 1;
static const float END_OF_PATH_CM = 1;
static const float HINDERED_SHARE = 0.3f;

enum {
    // How often it is settled who goes, who waits and who gives way.
    TICKS_PER_ROUND = 4
};

static Walker *find(const World *world, Slot slot)
{
    return TABLE_FIND(&walkers_of(world)->rows, slot);
}

// Forgets all that it was doing on the way to its goal, or on the way back to where it stood.
static void start_afresh(World *world, Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    walker_drop_path(world, walker);
    turn_end(world, walker->slot);
    detour_end(world, walker->slot);
    TABLE_REMOVE(&walkers->diversions, walker->slot);
    TABLE_REMOVE(&walkers->stalls, walker->slot);
}

void walker_go(World *world, Slot slot, Vec2 goal, float reach, ActorId place)
{
    Walker *walker = find(world, slot);
    if (!walker) {
        return;
    }
    if (!walker_has_goal(walker) || walker->place != place) {
        start_afresh(world, walker);
        walker->state = WALK_GOING;
    } else if (!vec2_equal(walker->goal, goal)) {
        walker_replan_soon(walker);
    }
    walker->goal = goal;
    walker->reach = float_max(reach, LEAST_REACH_CM);
    walker->place = place;
}

void walker_stand(World *world, Slot slot, ActorId place)
{
    Walker *walker = find(world, slot);
    if (!walker) {
        return;
    }
    if (walker_has_goal(walker) || !walker_diversion(world, walker)) {
        start_afresh(world, walker);
    }
    walker->state = WALK_STANDING;
    walker->place = place;
}

WalkState walker_state(const World *world, Slot slot)
{
    const Walker *walker = find(world, slot);
    return walker ? walker->state : WALK_STANDING;
}

static bool is_in_group(const World *world, const Walker *walker)
{
    return walker->place != NO_ACTOR && (!walker_has_goal(walker) || walker->is_halted) &&
           !walker_diversion(world, walker);
}

// The key of the group that it is in, or would join.
static uint64_t group_key(const Walker *walker)
{
    return walker->place * 2 + (walker->state == WALK_BLOCKED);
}

static float distance_from_place(const World *world, const Walker *walker)
{
    Slot place = actor_resolve(world, walker->place);
    return place == NO_SLOT
               ? 0
               : vec2_distance(actor_position(world, walker->slot), actor_position(world, place));
}

static WalkerGroup *find_group(const Walkers *walkers, const Walker *walker)
{
    uint32_t index = int_map_get(&walkers->group_indices, group_key(walker));
    return index == INT_MAP_ABSENT ? NULL : &walkers->groups.items[index];
}

static void measure_groups(const World *world, Walkers *walkers)
{
    int_map_clear(&walkers->group_indices);
    walkers->groups.count = 0;
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        const Walker *walker = &walkers->rows.items[i];
        if (!is_in_group(world, walker)) {
            continue;
        }
        WalkerGroup *group = find_group(walkers, walker);
        if (!group) {
            uint32_t index = walkers->groups.count;
            int_map_set(&walkers->group_indices, group_key(walker), index);
            ARRAY_RESIZE(&walkers->groups, index + 1);
            group = &walkers->groups.items[index];
        }
        float radius = actor_at(world, walker->slot)->radius;
        float rim_cm = distance_from_place(world, walker) + radius + 1;
        group->extent_cm = float_max(group->extent_cm, rim_cm);
        group->radii_squared += radius * radius;
    }
}

static bool touches_group(World *world, const Walker *walker, const WalkerGroup *group)
{
    Walkers *walkers = walkers_of(world);
    float radius = actor_at(world, walker->slot)->radius;
    float gap_cm = walker_is_queued(world, walker) ? stall_queue_gap_cm(radius) : TOUCH_GAP_CM;
    if (!group || distance_from_place(world, walker) - radius - gap_cm > group->extent_cm) {
        return false;
    }
    Vec2 position = actor_position(world, walker->slot);
    walkers->nearby.count = 0;
    bodies_in_circle(world, position, radius + bodies_largest_radius(world) + gap_cm,
                     &walkers->nearby);
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        const Walker *other = find(world, walkers->nearby.items[i]);
        if (other && is_in_group(world, other) && group_key(other) == group_key(walker) &&
            vec2_distance(position, actor_position(world, other->slot)) <=
                radius + actor_at(world, other->slot)->radius + gap_cm) {
            return true;
        }
    }
    return false;
}

// The goal is where its place was when the walker was last told, which may be a tick ago.
static Reach reach_of(const World *world, const Walker *walker)
{
    Slot place = actor_resolve(world, walker->place);
    return (Reach){place == NO_SLOT ? walker->goal : actor_position(world, place), walker->reach,
                   place};
}

static bool joins_group(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    const WalkerGroup *group = find_group(walkers, walker);
    if (!group) {
        return false;
    }
    float radius = actor_at(world, walker->slot)->radius;
    float radii_squared = group->radii_squared + radius * radius;
    float disc_cm = walker->reach + reach_crowd_cm(radii_squared, false);
    Vec2 position = actor_position(world, walker->slot), goal = reach_of(world, walker).goal;
    if ((walker_is_jammed(world, walker) || walker_is_queued(world, walker)) &&
        ground_is_near(world_ground(world), box_grow((Box){goal, goal}, disc_cm))) {
        disc_cm = walker->reach + reach_crowd_cm(radii_squared, true);
    }
    return vec2_distance(position, goal) <= disc_cm && touches_group(world, walker, group) &&
           !reach_is_walled_off(world, walker->slot, position, goal, &walkers->edges);
}

// `steps_cm` is the most by which its step and its place's can have parted them.
static bool has_arrived(World *world, const Walker *walker, float steps_cm)
{
    float near_cm = walker->reach + steps_cm;
    bool is_near = vec2_distance_squared(actor_position(world, walker->slot), walker->goal) <=
                   near_cm * near_cm;
    return (is_near && reach_is_met(world, walker->slot, reach_of(world, walker),
                                    &walkers_of(world)->edges)) ||
           (walker->state == WALK_GOING && joins_group(world, walker));
}

static bool is_at_end_of_path(const World *world, const Walker *walker)
{
    WalkerPath path = walker_path(world, walker);
    const Actor *actor = actor_at(world, walker->slot);
    // Those that compete for the spot keep each other off it, and a flock member is never still.
    float speed = vec2_length(world->motions.items[walker->slot].velocity);
    bool is_hindered = speed < HINDERED_SHARE * actor->max_speed || walker_flocks(world, walker);
    float near_cm = END_OF_PATH_CM + (is_hindered ? 2 * actor->radius : 0);
    return path.count > 0 && vec2_distance(actor_position(world, walker->slot),
                                           path.points[path.count - 1]) <= near_cm;
}

static void walkers_find_arrivals(World *world)
{
    Walkers *walkers = walkers_of(world);
    measure_groups(world, walkers);
    float steps_cm = walkers->rows.count > 0 ? 2 * steps_longest_cm(world) : 0;
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        Walker *walker = &walkers->rows.items[i];
        if (!walker_has_goal(walker) || !walker_is_free(world, walker)) {
            continue;
        }
        if (has_arrived(world, walker, steps_cm)) {
            walker_stand(world, walker->slot, walker->place);
            walker->state = WALK_ARRIVED;
        } else if (walker->state == WALK_BLOCKED && !walker->is_halted &&
                   !walker_diversion(world, walker)) {
            walker->is_halted = is_at_end_of_path(world, walker) ||
                                touches_group(world, walker, find_group(walkers, walker));
        }
    }
}

static void walker_add(World *world, Slot slot, const ActorDef *def)
{
    (void)def;
    if (!actor_has(world, slot, COMPONENT_VEHICLE) && !actor_has(world, slot, COMPONENT_HERDER)) {
        (void)TABLE_ADD(&walkers_of(world)->rows, slot);
    }
}

static void walker_forget(World *world, Slot slot)
{
    Walker *walker = find(world, slot);
    if (walker) {
        start_afresh(world, walker);
        TABLE_REMOVE(&walkers_of(world)->rows, slot);
    }
}

// One that has been put somewhere else needs a path from there.
static void walker_changed(World *world, Slot slot, uint32_t changes)
{
    Walker *walker = changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT) ? find(world, slot) : NULL;
    if (walker) {
        start_afresh(world, walker);
    }
}

static void measure_largest(const World *world, Walkers *walkers)
{
    walkers->largest_radius = 0;
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        float radius = actor_at(world, walkers->rows.items[i].slot)->radius;
        walkers->largest_radius = float_max(walkers->largest_radius, radius);
    }
}

// It has no momentum of its own, so it staggers at its new velocity for a moment.
static void walker_pushed(World *world, Slot slot)
{
    Walker *walker = find(world, slot);
    if (walker && !actor_is_active(world, slot, COMPONENT_FLOCK)) {
        walker->sidestep = walker->wanted = world->motions.items[slot].velocity;
        walker->deflection = (Vec2){0, 0};
        walker->sidestep_until = world->tick + TICKS_PER_SECOND / 2;
        walker->check_at = 0;
    }
}

static void walkers_plan_and_steer(World *world)
{
    walkers_notice_changes(world);
    if (world->tick == 0) { // which has no motion
        return;
    }
    measure_largest(world, walkers_of(world));
    parked_update(world);
    walkers_plan(world);
    walkers_steer(world);
    if (world->tick % TICKS_PER_ROUND == 0) {
        stalls_review(world);
        turns_grant(world);
        walkers_yield(world);
    }
}

// Whether each row of a table belongs to a walker. A row starts with its slot.
static bool are_walkers(const World *world, const void *rows, size_t row_size, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Slot *slot = (const void *)((const char *)rows + i * row_size);
        if (!find(world, *slot)) {
            return false;
        }
    }
    return true;
}

#define ARE_WALKERS(world, table)                                                                  \
    are_walkers(world, (table).items, sizeof *(table).items, (table).count)

static bool walkers_restored(World *world, Error *error)
{
    const Walkers *walkers = walkers_of(world);
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        const Walker *walker = &walkers->rows.items[i];
        uint32_t count = BLOCK_COUNT(walker->path, Vec2);
        if (count > 0 && (walker->next == 0 || walker->next >= count)) {
            return state_refuse(error, "walkers");
        }
    }
    for (uint32_t i = 0; i < walkers->turns.count; i++) {
        const Turn *turn = &walkers->turns.items[i];
        if (turn->next > 0 && turn->next >= BLOCK_COUNT(turn->lane, LaneSample)) {
            return state_refuse(error, "walkers");
        }
    }
    parked_index(world);
    return (ARE_WALKERS(world, walkers->turns) && ARE_WALKERS(world, walkers->diversions) &&
            ARE_WALKERS(world, walkers->stalls) && ARE_WALKERS(world, walkers->detours)) ||
           state_refuse(error, "walkers");
}

static void walkers_close(World *world)
{
    Walkers *walkers = walkers_of(world);
    box_grid_free(&walkers->parked);
    lane_index_free(&walkers->held);
    lane_index_free(&walkers->awaited);
    lane_index_free(&walkers->overdue);
    lane_index_free(&walkers->refuges);
    ARRAY_FREE(&walkers->samples);
    refuge_search_free(&walkers->search);
    ARRAY_FREE(&walkers->order);
    ARRAY_FREE(&walkers->avoided);
    ARRAY_FREE(&walkers->groups);
    int_map_free(&walkers->group_indices);
    ARRAY_FREE(&walkers->nearby);
    ARRAY_FREE(&walkers->edges);
}

static const StateRule WALKER_RULES[] = {
    {RULE_WHOLE(Walker, state, 0, WALK_ARRIVED)},
    {RULE_LENGTHS(Walker, goal)},
    {RULE_LENGTHS(Walker, reach)},
    {RULE_BLOCK(Walker, path, Vec2, UINT32_MAX, POINT_RULES)},
    {RULE_LENGTHS(Walker, watched)},
    {RULE_LENGTHS(Walker, wanted)},
    {RULE_LENGTHS(Walker, deflection)},
    {RULE_LENGTHS(Walker, last_seen)},
    {RULE_LENGTHS(Walker, sidestep)},
    {0},
};

static const StateRule SAMPLE_RULES[] = {
    {RULE_LENGTHS(LaneSample, at)},
    {RULE_FLOATS(LaneSample, axis, -2, 2)},
    {RULE_LENGTHS(LaneSample, width_cm)},
    {0},
};

static const StateRule TURN_RULES[] = {
    {RULE_BLOCK(Turn, lane, LaneSample, LANE_MOST_SAMPLES, SAMPLE_RULES)},
    {RULE_WHOLE(Turn, stage, 0, TURN_RENEWING)},
    {0},
};

static const StateRule DIVERSION_RULES[] = {
    {RULE_WHOLE(Diversion, kind, 0, DIVERSION_HOME)},
    {RULE_LENGTHS(Diversion, spot)},
    {RULE_LENGTHS(Diversion, home)},
    {0},
};

static const StateRule STALL_RULES[] = {{RULE_LENGTHS(Stall, left_cm)}, {0}};

static const StateRule RESTING_RULES[] = {
    {RULE_LENGTHS(Resting, hull)},
    {RULE_FLOATS(Resting, hull.radius, 1, 1e5)},
    {0},
};

// A body that has gone stays on the list until the walker next looks, so any slot may be there.
static const StateRule DETOUR_RULES[] = {
    {RULE_BLOCK(Detour, bodies, Slot, DETOUR_MOST_BODIES, NULL)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Walkers, rows), .rules = WALKER_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_ROUTE)},
    {STATE_VALUE(2, Walkers, steps_owed)},
    {STATE_VALUE(3, Walkers, next_to_plan)},
    {STATE_TABLE(4, Walkers, turns), .rules = TURN_RULES},
    {STATE_TABLE(5, Walkers, diversions), .rules = DIVERSION_RULES},
    {STATE_TABLE(6, Walkers, stalls), .rules = STALL_RULES},
    {STATE_TABLE(7, Walkers, resting), .rules = RESTING_RULES},
    {STATE_TABLE(8, Walkers, detours), .rules = DETOUR_RULES},
    {0},
};

const System WALKERS_SYSTEM = {
    .id = SYSTEM_WALKERS,
    .size = sizeof(Walkers),
    .fields = FIELDS,
    .close = walkers_close,
    .restored = walkers_restored,
    .serves = COMPONENT_BIT(COMPONENT_ROUTE),
    .add = walker_add,
    .forget = walker_forget,
    .changed = walker_changed,
    .pushed = walker_pushed,
    // The mesh's list of changes is not saved, so a tick must not end with any unnoticed.
    .phases = {[PHASE_OBSTACLES] = walkers_plan_and_steer,
               [PHASE_ATTACH] = walkers_find_arrivals,
               [PHASE_DESPAWN] = walkers_notice_changes},
};
