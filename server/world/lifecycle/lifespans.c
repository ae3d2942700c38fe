#include "world/lifecycle/lifespans.h"

#include "world/actor/actor.h"
#include "world/actor/timers.h"

STATE_TYPES_BEGIN
typedef struct Lifespan {
    Slot slot;
    uint32_t is_counting;
    Tick ends;  // or, until it is counting, how many ticks it will have
    Tick check; // when its timer is next due: a later end needs no new timer
} Lifespan;
STATE_TYPES_END

typedef struct Lifespans {
    TABLE(Lifespan) rows;
} Lifespans;

static void count_down(World *world, Lifespan *lifespan, Tick ticks)
{
    lifespan->ends = world->tick + ticks;
    if (!lifespan->is_counting || lifespan->ends < lifespan->check) {
        lifespan->check = lifespan->ends;
        timer_set(world, ticks, SYSTEM_LIFESPANS, actor_id(world, lifespan->slot), 0);
    }
    lifespan->is_counting = true;
}

void actor_set_lifespan(World *world, Slot slot, double seconds)
{
    Lifespans *lifespans = world->states[SYSTEM_LIFESPANS];
    if (!(seconds > 0)) {
        TABLE_REMOVE(&lifespans->rows, slot);
        return;
    }
    Tick ticks = ticks_from_seconds(seconds) ? ticks_from_seconds(seconds) : 1;
    Lifespan *lifespan = TABLE_ENSURE(&lifespans->rows, slot);
    if (actor_at(world, slot)->stage == STAGE_PLAYING) {
        count_down(world, lifespan, ticks);
    } else {
        lifespan->ends = ticks;
    }
}

static void check_lifespan(World *world, const Timer *timer)
{
    Lifespans *lifespans = world->states[SYSTEM_LIFESPANS];
    Slot slot = actor_resolve(world, timer->actor);
    Lifespan *lifespan = TABLE_FIND(&lifespans->rows, slot);
    if (!lifespan || lifespan->check != timer->due) {
        return;
    }
    if (lifespan->ends <= world->tick) {
        actor_destroy(world, slot, END_LIFESPAN);
    } else {
        lifespan->is_counting = false;
        count_down(world, lifespan, lifespan->ends - world->tick);
    }
}

static void start_at_begin_play(World *world, Slot slot, uint32_t changes)
{
    Lifespans *lifespans = world->states[SYSTEM_LIFESPANS];
    Lifespan *lifespan = changes & CHANGE_SPAWNED ? TABLE_FIND(&lifespans->rows, slot) : NULL;
    if (lifespan) {
        count_down(world, lifespan, lifespan->ends);
    }
}

static const StateField FIELDS[] = {{STATE_TABLE(1, Lifespans, rows)}, {0}};

const System LIFESPANS_SYSTEM = {
    .id = SYSTEM_LIFESPANS,
    .size = sizeof(Lifespans),
    .fields = FIELDS,
    .changed = start_at_begin_play,
    .timer = check_lifespan,
};
