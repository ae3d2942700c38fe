// The spawner component: makes actors of one kind, in batches, at once or at intervals.

#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/actor/timers.h"
#include "world/ground/spread.h"
#include "world/lifecycle/lifecycle.h"
#include "world/state/symbols.h"
#include "world/vehicle/vehicle.h"

static const float VEHICLE_HALF_DIAGONAL_CM = 245;

enum {
    RETRY_TICKS = TICKS_PER_SECOND / 2,
    // Spawners that were themselves spawned can multiply. So that a tick always ends soon, they
    // make only so many actors in one between them, and the rest in those that follow.
    MOST_DESCENDANTS_A_TICK = 50000,
};

STATE_TYPES_BEGIN
typedef struct Spawner {
    Slot slot;
    uint32_t owed; // actors still to make
    Random random;
    Tick next; // not before this tick
    uint32_t has_timer;
    uint32_t was_spawned;
} Spawner;
STATE_TYPES_END

typedef struct Spawners {
    TABLE(Spawner) rows;
    // By the symbol of a spawner's name, so that one that is loaded again carries on counting.
    ARRAY(uint32_t) last_numbers;

    Tick next_count;  // the tick after that in which one that was spawned last worked
    uint64_t counted; // the actors that had been born when the first of them did
} Spawners;

static Spawner *spawner_at(const World *world, Slot slot)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    return TABLE_GET(&spawners->rows, slot);
}

static ActorName next_name(World *world, Slot slot)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    ActorName own = actor_at(world, slot)->name;
    char text[ACTOR_NAME_CAPACITY];
    Symbol base = own.number ? symbol_intern(world, actor_spell_name(world, slot, text)) : own.base;
    if (base == NO_SYMBOL) {
        return (ActorName){0};
    }
    if (base >= spawners->last_numbers.count) {
        ARRAY_RESIZE(&spawners->last_numbers, base + 1);
    }
    uint32_t *last = &spawners->last_numbers.items[base];
    *last = *last == UINT32_MAX ? 1 : *last + 1;
    return (ActorName){base, *last};
}

// False if there is no room for now.
static bool plan_spawn(World *world, Slot slot, Spawn *spawn)
{
    const ActorDef *own = actor_def(world, slot);
    const ActorDef *def = own->spawner.actor;
    Random *random = &spawner_at(world, slot)->random;
    bool drives = def->components & COMPONENT_BIT(COMPONENT_VEHICLE);
    *spawn = spawn_from_def(world, def);

    if (!(def->components & BODY_COMPONENTS)) {
        spawn->at = spread_pick(world, slot, own->spawner.spread, random);
    } else if (!spread_pick_free(world, slot, own->spawner.spread,
                                 drives ? VEHICLE_HALF_DIAGONAL_CM : def->radius, random,
                                 &spawn->at) ||
               (drives && !vehicles_have_room_at(world, spawn->at))) {
        return false;
    }

    // Flock members start along their heading, so with none given they face every way.
    if (own->has_heading || !def->has_heading) {
        bool scatters = !own->has_heading && def->components & COMPONENT_BIT(COMPONENT_FLOCK);
        spawn->heading = scatters ? random_between(random, -180, 180) : world->headings.items[slot];
    }
    spawn->name = next_name(world, slot);
    return true;
}

static void wake_when_due(World *world, Slot slot)
{
    Spawner *spawner = spawner_at(world, slot);
    if (spawner->owed > 0 && !spawner->has_timer) {
        spawner->has_timer = true;
        timer_set(world, spawner->next > world->tick ? spawner->next - world->tick : 0,
                  COMPONENT_SPAWNER, actor_id(world, slot), 0);
    }
}

static bool is_working(const World *world, Slot slot)
{
    return actor_is_live(world, slot) && actor_is_active(world, slot, COMPONENT_SPAWNER);
}

static bool descendants_must_wait(World *world)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    if (spawners->next_count != world->tick + 1) {
        spawners->next_count = world->tick + 1;
        spawners->counted = actors_born(world);
    }
    return actors_born(world) >= spawners->counted + MOST_DESCENDANTS_A_TICK;
}

static void spawn_due(World *world, Slot slot)
{
    Tick interval = ticks_from_seconds(actor_def(world, slot)->spawner.interval);
    // What the new actors' scripts ask of this spawner waits for its timer, so this loop ends.
    for (uint32_t left = spawner_at(world, slot)->owed; left > 0 && is_working(world, slot);
         left--) {
        Spawner *spawner = spawner_at(world, slot);
        Spawn spawn;
        Error error;
        if (spawner->owed == 0 || spawner->next > world->tick) {
            break;
        }
        if (spawner->was_spawned && descendants_must_wait(world)) {
            spawner->next = world->tick + 1;
            break;
        }
        if (!plan_spawn(world, slot, &spawn)) {
            spawner->next = world->tick + RETRY_TICKS;
            break;
        }
        spawner->owed--;
        spawner->next = world->tick + interval;
        if (actor_spawn(world, &spawn, &error) == NO_SLOT) {
            event_refuse(world, slot, actor_def(world, slot)->place, error.message);
            spawner_at(world, slot)->owed = 0;
        }
    }
    if (is_working(world, slot)) {
        wake_when_due(world, slot);
    }
}

static void spawner_timer(World *world, const Timer *timer)
{
    Slot slot = actor_resolve(world, timer->actor);
    if (slot != NO_SLOT) {
        spawner_at(world, slot)->has_timer = false;
        spawn_due(world, slot);
    }
}

static void spawner_add(World *world, Slot slot, const ActorDef *def)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    Spawner *spawner = TABLE_ADD(&spawners->rows, slot);
    spawner->owed = def->spawner.at_start ? def->spawner.count : 0;
    // A definition that is not the scene's is one that a script has just added the spawner to.
    spawner->was_spawned = actor_at(world, slot)->stage == STAGE_DEFERRED ||
                           def->id >= world->scene->definitions.count;
    spawner->random = world_random(world, actor_id(world, slot), COMPONENT_SPAWNER);
}

static bool verb_spawn(World *world, const Action *action, Slot slot, const ActionContext *context,
                       Error *error)
{
    (void)action, (void)context;
    if (!actor_has(world, slot, COMPONENT_SPAWNER) ||
        actor_at(world, slot)->stage < STAGE_PREPARING ||
        !actor_is_active(world, slot, COMPONENT_SPAWNER)) {
        return true;
    }
    Spawner *spawner = spawner_at(world, slot);
    uint32_t count = actor_def(world, slot)->spawner.count;
    if (spawner->owed + count > LIMIT_ACTORS) {
        return error_set(error, "a spawner can owe at most %d actors", LIMIT_ACTORS);
    }
    spawner->owed += count;
    wake_when_due(world, slot);
    spawn_due(world, slot);
    return true;
}

static void spawners_scene_loading(World *world)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    spawners->last_numbers.count = 0;
    spawners->next_count = 0;
}

static void forget_count(World *world, Symbol name)
{
    Spawners *spawners = world->states[COMPONENT_SPAWNER];
    if (name < spawners->last_numbers.count) {
        spawners->last_numbers.items[name] = 0;
    }
}

static const StateRule SPAWNER_RULES[] = {
    {RULE_WHOLE(Spawner, owed, 0, LIMIT_ACTORS)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Spawners, rows), .rules = SPAWNER_RULES,
     .for_each = COMPONENT_BIT(COMPONENT_SPAWNER)},
    {STATE_ARRAY(2, Spawners, last_numbers)},
    {0},
};

const System SPAWNER_SYSTEM = {
    .id = COMPONENT_SPAWNER,
    .size = sizeof(Spawners),
    .fields = FIELDS,
    .scene_loading = spawners_scene_loading,
    .serves = COMPONENT_BIT(COMPONENT_SPAWNER),
    .add = spawner_add,
    // By a timer, so that the first batch comes after all that was loaded with the spawner.
    .start = wake_when_due,
    .begin_play = wake_when_due,
    .symbol_freed = forget_count,
    .timer = spawner_timer,
    .verbs[VERB_SPAWN] = verb_spawn,
};
