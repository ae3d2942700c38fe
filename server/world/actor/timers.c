#include "world/actor/timers.h"

#include "world/actor/actor.h"
#include "world/actor/events.h"

// Timers of 0 ticks may set more of them. After so many rounds the rest wait for the next tick.
enum {
    MOST_ROUNDS = 8
};

typedef struct Timers {
    ARRAY(Timer) queue; // a binary heap, earliest first
    uint64_t next_order;
} Timers;

static bool is_before(const Timer *a, const Timer *b)
{
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

void timer_set(World *world, Tick ticks, int system, ActorId actor, uint32_t data)
{
    Timers *timers = world->states[SYSTEM_TIMERS];
    assert(world->systems[system]->timer);
    Timer timer = {world->tick + ticks, timers->next_order++, actor, (uint32_t)system, data};
    ARRAY_PUSH(&timers->queue, timer);

    Timer *queue = timers->queue.items;
    uint32_t at = timers->queue.count - 1;
    for (; at > 0 && is_before(&timer, &queue[(at - 1) / 2]); at = (at - 1) / 2) {
        queue[at] = queue[(at - 1) / 2];
    }
    queue[at] = timer;
}

static Timer take_earliest(Timers *timers)
{
    assert(timers->queue.count > 0);
    Timer *queue = timers->queue.items;
    Timer earliest = queue[0];
    uint32_t count = --timers->queue.count;
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(&queue[child + 1], &queue[child]);
        if (!is_before(&queue[child], &queue[count])) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = queue[count];
    return earliest;
}

void timers_run(World *world)
{
    Timers *timers = world->states[SYSTEM_TIMERS];
    for (int round = 0; round < MOST_ROUNDS; round++) {
        uint64_t first_of_next_round = timers->next_order;
        while (timers->queue.count > 0 && timers->queue.items[0].due <= world->tick &&
               timers->queue.items[0].order < first_of_next_round) {
            Timer timer = take_earliest(timers);
            world->systems[timer.system]->timer(world, &timer);
            events_deliver(world);
        }
    }
}

static int compare_timers(const void *a, const void *b)
{
    return is_before(a, b) ? -1 : is_before(b, a);
}

// Only the referee's script keeps its timers. A sorted list is a heap.
static void timers_scene_loading(World *world)
{
    Timers *timers = world->states[SYSTEM_TIMERS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < timers->queue.count; i++) {
        Timer timer = timers->queue.items[i];
        if (timer.system == COMPONENT_SCRIPT && timer.actor == world->lifecycle.referee) {
            timers->queue.items[kept++] = timer;
        }
    }
    timers->queue.count = kept;
    if (kept > 1) {
        qsort(timers->queue.items, kept, sizeof(Timer), compare_timers);
    }
}

const Timer *timers_list(const World *world, uint32_t *count)
{
    const Timers *timers = world->states[SYSTEM_TIMERS];
    *count = timers->queue.count;
    return timers->queue.items;
}

// A component sets timers only for actors that have it.
static bool timers_restored(World *world, Error *error)
{
    const Timers *timers = world->states[SYSTEM_TIMERS];
    for (uint32_t i = 0; i < timers->queue.count; i++) {
        const Timer *timer = &timers->queue.items[i];
        const System *system = world->systems[timer->system];
        Slot slot = actor_resolve(world, timer->actor);
        if (!system || !system->timer ||
            (system->id < COMPONENT_COUNT && slot != NO_SLOT &&
             !actor_has(world, slot, (ComponentId)system->id))) {
            return state_refuse(error, "timers");
        }
    }
    return true;
}

static const StateRule TIMER_RULES[] = {
    {RULE_ID(Timer, actor)},
    {RULE_WHOLE(Timer, system, 0, SYSTEM_ID_COUNT - 1)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Timers, queue), .rules = TIMER_RULES},
    {STATE_VALUE(2, Timers, next_order)},
    {0},
};

const System TIMERS_SYSTEM = {
    .id = SYSTEM_TIMERS,
    .size = sizeof(Timers),
    .fields = FIELDS,
    .restored = timers_restored,
    .scene_loading = timers_scene_loading,
    .phases[PHASE_DECIDE] = timers_run,
};
