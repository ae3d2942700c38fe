// The walkers system from the inside, for the files of this folder.

#pragma once

#include "base/int_map.h"
#include "geometry/box_grid.h"
#include "geometry/edge.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/walker/lanes.h"
#include "world/walker/reach.h"
#include "world/walker/refuge.h"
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

// A walker's claim on the narrow passage ahead of it; see turns.c.
typedef struct Turn {
    Slot slot;
    uint32_t next;         // the sample of the lane that it has come to
    Block lane;            // of LaneSample; empty until its path has been surveyed
    Tick asked_at;         // its place in the queue
    Tick not_before;       // after a standoff, it is not granted until then
    Tick forced_until;     // until then, all of its path counts as narrow
    uint16_t stage;        // a TurnStage
    uint16_t is_urgent;    // it has no room to give way, so others must
    uint16_t is_deferring; // it waits only so as not to stop in another's way
    uint16_t standoffs;    // how often neither side has had room
} Turn;

// Somewhere that a walker goes before its goal, or with none, to let others by; see yielding.c.
typedef struct Diversion {
    Slot slot;
    uint16_t kind;    // a DiversionKind
    uint16_t returns; // to `home`, afterwards
    Vec2 spot, home;
    ActorId vehicle; // that it has left the road for,
    Tick until;      // and when it stops waiting for that to pass
} Diversion;

// A walker that is getting no nearer to the end of its path; see stalls.c.
typedef struct Stall {
    Slot slot;
    float left_cm; // of its path, when it began
    Tick since;
    uint32_t is_queued;    // it stands behind others that are bound for the same place
    uint32_t has_reported; // that it is blocked
} Stall;

// A driven body that is at rest; see parked.c.
typedef struct Resting {
    Slot slot;
    uint32_t checks; // for how many it has been where it is, up to the number that makes it parked
    Edge hull;
} Resting;

// The parked bodies that a walker plans round.
typedef struct Detour {
    Slot slot;
    Block bodies; // of Slot
} Detour;
STATE_TYPES_END

typedef enum TurnStage {
    TURN_ASKING, // and walking on, until the next round
    TURN_WAITING,
    TURN_HOLDING,
    TURN_RENEWING, // it holds, but has a new lane that the next round must check
} TurnStage;

typedef enum DiversionKind {
    DIVERSION_ASIDE,    // off the lanes, and not against those that hold them
    DIVERSION_OUT,      // of a dead end, which takes a turn of its own
    DIVERSION_OFF_ROAD, // until a vehicle has passed
    DIVERSION_HOME,
} DiversionKind;

// Those that stand at one place; see walker.c.
typedef struct WalkerGroup {
    float extent_cm;     // none is touched from farther off than this
    float radii_squared; // their sum
} WalkerGroup;

typedef struct Walkers {
    TABLE(Walker) rows;
    uint64_t steps_owed;   // what searches have cost beyond the budget of the ticks so far
    uint32_t next_to_plan; // a row: they take turns, so that none starves
    TABLE(Turn) turns;
    TABLE(Diversion) diversions;
    TABLE(Stall) stalls;
    TABLE(Resting) resting;
    TABLE(Detour) detours;

    BoxGrid parked;                   // the hulls of those that have rested long enough
    float largest_radius;             // of any walker in this tick
    LaneIndex held, awaited, overdue; // during a round
    LaneIndex refuges; // the spots of diversions, likewise, each as a lane of one sample
    LaneSamples samples;
    RefugeSearch search;
    ARRAY(uint64_t) order;
    SlotList avoided;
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

static inline bool walker_flocks(const World *world, const Walker *walker)
{
    return actor_is_active(world, walker->slot, COMPONENT_FLOCK);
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

static inline bool turn_is_held(const Turn *turn)
{
    return turn && turn->stage >= TURN_HOLDING;
}

static inline Lane turn_lane(const World *world, const Turn *turn)
{
    const LaneSample *samples = heap_at(&world->heap, turn->lane);
    return (Lane){samples + turn->next, BLOCK_COUNT(turn->lane, LaneSample) - turn->next,
                  turn->slot, actor_at(world, turn->slot)->radius};
}

static inline Diversion *walker_diversion(const World *world, const Walker *walker)
{
    return TABLE_FIND(&walkers_of(world)->diversions, walker->slot);
}

static inline bool walker_is_queued(const World *world, const Walker *walker)
{
    const Stall *stall = TABLE_FIND(&walkers_of(world)->stalls, walker->slot);
    return stall && stall->is_queued;
}

// Whether it means to stay where it is, which one that waits for its turn does not.
static inline bool walker_is_settled(const World *world, const Walker *walker)
{
    return !walker_diversion(world, walker) &&
           (!walker_has_goal(walker) || walker->is_halted || walker_is_queued(world, walker));
}

// Whether it stands until its turn comes.
static inline bool walker_is_waiting(const World *world, const Walker *walker)
{
    const Turn *turn = TABLE_FIND(&walkers_of(world)->turns, walker->slot);
    if (!turn || turn->stage != TURN_WAITING) {
        return false;
    }
    const Diversion *diversion = walker_diversion(world, walker);
    return !diversion || diversion->kind != DIVERSION_ASIDE;
}

static inline bool walker_is_under_way(const World *world, const Walker *walker)
{
    return walker->path.size > 0 && !walker_is_settled(world, walker) &&
           !walker_is_waiting(world, walker) &&
           (!walker_reaches_from(world, walker, actor_position(world, walker->slot)) ||
            walker_diversion(world, walker));
}

static inline bool walkers_share_place(const Walker *a, const Walker *b)
{
    return a->place != NO_ACTOR && a->place == b->place;
}

// The direction in which its path leads from where it is; zero if it has none.
static inline Vec2 walker_bearing(const World *world, const Walker *walker)
{
    WalkerPath path = walker_path(world, walker);
    Vec2 position = actor_position(world, walker->slot);
    Vec2 target = path.count > 0 ? path.points[walker->next] : position;
    return vec2_direction_or(vec2_subtract(target, position), (Vec2){0});
}

// planning.c

// It stands until it has a new one, which it asks for at once.
void walker_drop_path(World *world, Walker *walker);
// Asks for a new path, as soon as its last is a few ticks old.
void walker_replan_soon(Walker *walker);
// Marks those whose paths the latest changes to the mesh affect.
void walkers_notice_changes(World *world);
// Finds the paths that are due, as far as the budget goes.
void walkers_plan(World *world);

// following.c

// Whether its progress is about to be checked, and is too little.
bool walker_is_jammed(const World *world, const Walker *walker);
void walkers_steer(World *world);
