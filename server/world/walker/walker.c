// Walkers' goals, and the order of their work in a tick.

#include "world/walker/walker_state.h"

// A goal with no reach at all could be missed by rounding for ever.
static const float LEAST_REACH_CM = 1;

static Walker *find(const World *world, Slot slot)
{
    return TABLE_FIND(&walkers_of(world)->rows, slot);
}

static void drop_path(World *world, Walker *walker)
{
    heap_free(&world->heap, &walker->path);
    walker->next = 0;
    walker->is_halted = false;
    walker->plan_at = 0;
    walker->judge_at = walker->sidestep_until = 0;
}

void walker_go(World *world, Slot slot, Vec2 goal, float reach, ActorId place)
{
    Walker *walker = find(world, slot);
    if (!walker) {
        return;
    }
    if (!walker_has_goal(walker) || walker->place != place) {
        drop_path(world, walker);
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
    if (walker) {
        drop_path(world, walker);
        walker->state = WALK_STANDING;
        walker->place = place;
    }
}

WalkState walker_state(const World *world, Slot slot)
{
    const Walker *walker = find(world, slot);
    return walker ? walker->state : WALK_STANDING;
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
        drop_path(world, walker);
        TABLE_REMOVE(&walkers_of(world)->rows, slot);
    }
}

// One that has been put somewhere else needs a path from there.
static void walker_changed(World *world, Slot slot, uint32_t changes)
{
    Walker *walker = changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT) ? find(world, slot) : NULL;
    if (walker) {
        drop_path(world, walker);
    }
}

static void walkers_set_out(World *world)
{
    walkers_notice_changes(world);
    if (world->tick > 0) { // tick 0 has no motion
        walkers_plan(world);
        walkers_steer(world);
    }
}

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
    return true;
}

static void walkers_close(World *world)
{
    Walkers *walkers = walkers_of(world);
    ARRAY_FREE(&walkers->gatherings);
    int_map_free(&walkers->gathering_indices);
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
    {RULE_LENGTHS(Walker, jostle)},
    {RULE_LENGTHS(Walker, last_seen)},
    {RULE_LENGTHS(Walker, sidestep)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Walkers, rows), .rules = WALKER_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_ROUTE)},
    {STATE_VALUE(2, Walkers, steps_owed)},
    {STATE_VALUE(3, Walkers, next_to_plan)},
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
    // The mesh's list of changes is not saved, so a tick must not end with any unnoticed.
    .phases = {[PHASE_OBSTACLES] = walkers_set_out,
               [PHASE_ATTACH] = walkers_find_arrivals,
               [PHASE_DESPAWN] = walkers_notice_changes},
};
