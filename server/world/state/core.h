// The world from the inside: what every system shares. Only code under world/ includes this.

#pragma once

#include <assert.h>

#include "base/arena.h"
#include "base/random.h"
#include "world/state/heap.h"
#include "world/state/system.h"
#include "world/state/table.h"

typedef enum Stage {
    STAGE_FREE,
    STAGE_NEW,       // not yet registered
    STAGE_DEFERRED,  // registered, and waiting for its spawn to be finished
    STAGE_PREPARING, // registered, and on its way to begin_play
    STAGE_PLAYING,
} Stage;

// Refers to an ActorDef; see definitions.h.
typedef uint32_t DefId;

STATE_TYPES_BEGIN
typedef struct Actor {
    uint64_t birth; // actors in the order of the scene, then of spawning
    uint32_t generation;
    ActorName name;
    Symbol kind;
    Symbol section; // that loaded it
    float radius, max_speed;
    Colour colour;
    ComponentSet components, active;
    uint8_t stage;
    uint8_t look;
    bool hidden;
    uint8_t doom; // 0, or 1 + the EndReason for which it goes at the end of this tick
} Actor;
STATE_TYPES_END

typedef ARRAY(Slot) SlotList;
typedef struct Publisher Publisher;

// What the next view will tell of. None of it is state.
typedef struct Pending {
    ARRAY(uint16_t) changes; // by slot
    SlotList changed;
    ARRAY(ViewDespawn) despawns;
    ARRAY(ViewCall) calls;
    ARRAY(Event) events;
    ARRAY(ViewOutcome) outcomes;
    Error *failure;        // while an operator's action runs: for whatever goes wrong within it
    uint32_t events_heard; // so many have been to the systems' hooks
    bool scene_was_replaced;
    Arena arena;
} Pending;

typedef struct Lifecycle {
    SlotList free_slots, doomed;
    uint64_t births;
    ActorId referee;      // which outlasts rounds, and which nothing but the scene's end destroys
    uint32_t nesting;     // spawns under way, one inside another
    bool is_closed;       // nothing more can be spawned in this tick
    bool is_emptying;     // everyone is going
    ActorId constructing; // in its `construct` step
} Lifecycle;

// A table that is state, whatever its rows.
typedef struct ListedTable {
    const char *start; // where its pointer to the rows lies
    uint32_t *count;
    SlotIndex *index;
    size_t row_size;
} ListedTable;

struct World {
    const Scene *scene, *next_scene;
    const Scene *edited_scripts, *next_scripts; // whose scripts stand in for the scene's; or null
    WorldOptions options;

    uint64_t seed;
    Tick tick; // during a step, the tick that is being made

    // By slot, all of one length. Only a body's own system writes its motion and heading directly;
    // all else goes through actor.h.
    ARRAY(Actor) actors;
    ARRAY(Motion) motions;
    ARRAY(float) headings;
    ARRAY(DefId) definitions;

    Lifecycle lifecycle;
    Heap heap;
    Standing standing;
    Totals totals;

    // Grows with work that a script can cause in bulk, in units of about one Lua instruction, so
    // that the script can be charged for it. Only differences mean anything.
    uint64_t effort;

    Arena scratch; // emptied before each step
    Pending pending;
    Publisher *publisher;
    ARRAY(ListedTable) tables;
    void *states[SYSTEM_ID_COUNT];
    const System *systems[SYSTEM_ID_COUNT]; // by id; null where there is none
};

// Calls one hook of every system that has it, in the order of their rows.
#define SYSTEMS_CALL(hook, ...)                                                                    \
    for (const System *const *system_ = SYSTEMS; *system_; system_++) {                            \
        if ((*system_)->hook) {                                                                    \
            (*system_)->hook(__VA_ARGS__);                                                         \
        }                                                                                          \
    }

// Valid until an actor is made.
static inline Actor *actor_at(const World *world, Slot slot)
{
    assert(slot < world->actors.count);
    return &world->actors.items[slot];
}

static inline ActorId actor_id(const World *world, Slot slot)
{
    return id_make(slot, actor_at(world, slot)->generation);
}

// A stream that depends only on the seed, the actor and the system that asks. Keep it in state to
// draw from it over time.
static inline Random world_random(const World *world, ActorId actor, int system)
{
    return random_stream(world->seed, hash_combine(actor, (uint64_t)system));
}

static inline Box world_bounds(const World *world)
{
    return (Box){{0, 0}, world->scene->size};
}
