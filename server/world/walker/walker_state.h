// The walkers system from the inside, for the files of this folder.

#pragma once

#include "base/int_map.h"
#include "geometry/edge.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/walker/reach.h"
#include "world/walker/walker.h"

#define NEVER ((Tick)UINT64_MAX)

STATE_TYPES_BEGIN
typedef struct Walker {
    Slot slot;
    uint16_t state;     // a WalkState
    uint16_t is_halted; // it is blocked, and has come as near as it can
    ActorId place;
    Vec2 goal;
    float reach;

    uint32_t next; // the point of the path that it is heading for
    Block path;    // of Vec2; empty if it has none
    Box watched;   // while it is blocked: where a change could open a way
    Tick planned_at, plan_at;

    Vec2 wanted;     // the velocity that its path asked for in the last tick
    Vec2 deflection; // what was added to that, for other bodies
    Vec2 last_seen;  // where it was when its progress was last checked
    Vec2 sidestep;   // the velocity that it takes for a moment, to undo a jam
    Tick check_at, sidestep_until;
} Walker;
STATE_TYPES_END

// Those that stand at one place; see walker.c.
typedef struct WalkerGroup {
    float extent_cm;     // none is touched from farther off than this
    float radii_squared; // their sum
} WalkerGroup;

typedef struct Walkers {
    TABLE(Walker) rows;
    uint64_t steps_owed;   // what searches have cost beyond the budget of the ticks so far
    uint32_t next_to_plan; // a row: they take turns, so that none starves

    ARRAY(WalkerGroup) groups;
    IntMap group_indices;
    SlotList nearby;
    Edges edges;
} Walkers;

static inline Walkers *walkers_of(const World *world)
{
    return world->states[SYSTEM_WALKERS];
}

static inline bool walker_has_goal(const Walker *walker)
{
    return walker->state == WALK_GOING || walker->state == WALK_BLOCKED;
}

// Whether it moves by itself now.
static inline bool walker_is_free(const World *world, const Walker *walker)
{
    return actor_is_active(world, walker->slot, COMPONENT_ROUTE) &&
           actor_at(world, walker->slot)->stage == STAGE_PLAYING &&
           !actor_is_carried(world, walker->slot);
}

// Whether it would have arrived at that spot, by itself.
static inline bool walker_reaches_from(const World *world, const Walker *walker, Vec2 spot)
{
    return reach_holds(world, walker->slot, spot, (Reach){walker->goal, walker->reach, NO_SLOT},
                       &walkers_of(world)->edges);
}

typedef struct WalkerPath {
    const Vec2 *points; // valid until the heap grows
    uint32_t count;
} WalkerPath;

static inline WalkerPath walker_path(const World *world, const Walker *walker)
{
    return (WalkerPath){heap_at(&world->heap, walker->path), BLOCK_COUNT(walker->path, Vec2)};
}

// Asks for a new path, as soon as its last is a few ticks old.
void walker_replan_soon(Walker *walker);
// Marks those whose paths the latest changes to the mesh affect.
void walkers_notice_changes(World *world);
// Finds the paths that are due, as far as the budget goes.
void walkers_plan(World *world);

// Whether its progress is about to be checked, and is too little.
bool walker_is_jammed(const World *world, const Walker *walker);

void walkers_steer(World *world);
