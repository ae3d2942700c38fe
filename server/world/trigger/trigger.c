// The trigger component: runs its tasks when a body enters its area, when its time comes, or when
// an action fires it.

#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/timers.h"
#include "world/state/symbols.h"
#include "world/trigger/overlaps.h"

// Triggers can fire each other. So that a tick always ends, a trigger answers only so many `fire`
// actions in one, and the rest wait for the next.
enum {
    MOST_FIRES_A_TICK = 64,
    MOST_POSTPONED = 1024,
};

// A timer's data.
enum {
    TIMER_AFTER,
    TIMER_POSTPONED,
};

STATE_TYPES_BEGIN
typedef struct Trigger {
    Slot slot;
    int32_t fires_left; // negative for no limit
    Tick counted_tick;
    uint32_t counted_fires;
    uint32_t has_overflowed;
    Block postponed; // the ids of those that set it off, oldest first
} Trigger;
STATE_TYPES_END

typedef struct Triggers {
    TABLE(Trigger) rows;
} Triggers;

static Trigger *trigger_at(const World *world, Slot slot)
{
    Triggers *triggers = world->states[COMPONENT_TRIGGER];
    return TABLE_GET(&triggers->rows, slot);
}

static bool can_fire(const World *world, Slot slot)
{
    return slot != NO_SLOT && actor_is_active(world, slot, COMPONENT_TRIGGER) &&
           !actor_at(world, slot)->doom && trigger_at(world, slot)->fires_left != 0;
}

static void fire(World *world, Slot slot, ActorId subject)
{
    if (!can_fire(world, slot)) {
        return;
    }
    Trigger *trigger = trigger_at(world, slot);
    trigger->fires_left -= trigger->fires_left > 0;
    event_emit_naming(world, EVENT_FIRE, slot, actor_resolve(world, subject));
    const ActorDef *def = actor_def(world, slot);
    actions_start(world, def, LIST_TRIGGER_TASKS,
                  (ActionContext){subject, actor_id(world, slot), false});
}

static bool fire_or_postpone(World *world, Slot slot, ActorId subject, Error *error)
{
    if (!can_fire(world, slot)) {
        return true;
    }
    Trigger *trigger = trigger_at(world, slot);
    trigger->counted_fires = trigger->counted_tick == world->tick ? trigger->counted_fires : 0;
    trigger->counted_tick = world->tick;
    if (trigger->counted_fires < MOST_FIRES_A_TICK && actions_can_nest(world)) {
        trigger->counted_fires++;
        fire(world, slot, subject);
        return true;
    }

    uint32_t count = BLOCK_COUNT(trigger->postponed, ActorId);
    if (count == MOST_POSTPONED) {
        bool is_first = !trigger->has_overflowed;
        trigger->has_overflowed = true;
        return !is_first ||
               error_set(error,
                         "a trigger is fired faster than %d times a tick, so some fires "
                         "are dropped; do triggers fire each other with no delay?",
                         MOST_FIRES_A_TICK);
    }
    if (count == 0) {
        timer_set(world, 1, COMPONENT_TRIGGER, actor_id(world, slot), TIMER_POSTPONED);
    }
    heap_resize(&world->heap, &trigger->postponed, (count + 1) * sizeof(ActorId));
    ((ActorId *)heap_at(&world->heap, trigger->postponed))[count] = subject;
    return true;
}

static void fire_postponed(World *world, Slot slot)
{
    Block *postponed = &trigger_at(world, slot)->postponed;
    uint32_t count = BLOCK_COUNT(*postponed, ActorId);
    const ActorId *subjects =
        arena_copy(&world->scratch, heap_at(&world->heap, *postponed), postponed->size);
    heap_free(&world->heap, postponed);
    for (uint32_t i = 0; i < count; i++) {
        Error error;
        if (!fire_or_postpone(world, slot, subjects[i], &error)) {
            event_refuse(world, slot, actor_def(world, slot)->place, error.message);
        }
    }
}

static void trigger_timer(World *world, const Timer *timer)
{
    Slot slot = actor_resolve(world, timer->actor);
    if (timer->data == TIMER_AFTER) {
        fire(world, slot, NO_ACTOR);
    } else if (slot != NO_SLOT) {
        fire_postponed(world, slot);
    }
}

static bool has_area(const TriggerDef *def)
{
    return def->radius > 0 || def->half_width > 0;
}

static void trigger_event(World *world, const Event *event)
{
    Slot slot = event->type == EVENT_OVERLAP_BEGIN ? actor_resolve(world, event->actor) : NO_SLOT;
    if (can_fire(world, slot) && has_area(&actor_def(world, slot)->trigger)) {
        fire(world, slot, event->other);
    }
}

static bool verb_fire(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    (void)action;
    return fire_or_postpone(world, slot, context->subject, error);
}

static void trigger_add(World *world, Slot slot, const ActorDef *def)
{
    Triggers *triggers = world->states[COMPONENT_TRIGGER];
    TABLE_ADD(&triggers->rows, slot)->fires_left = def->trigger.max_fires;
    if (!art_is_flat(&world->scene->art, def->look)) {
        return;
    }
    if (def->trigger.radius > 0) {
        property_show(world, slot, "trigger.radius", value_number(def->trigger.radius));
    } else if (has_area(&def->trigger)) {
        property_show(world, slot, "trigger.half_width", value_number(def->trigger.half_width));
        property_show(world, slot, "trigger.half_height", value_number(def->trigger.half_height));
    }
}

static void trigger_start(World *world, Slot slot)
{
    const TriggerDef *def = &actor_def(world, slot)->trigger;
    if (has_area(def)) {
        overlaps_watch(world, slot,
                       (Area){.radius = def->radius,
                              .half_size = {def->half_width, def->half_height},
                              .tag = symbol_intern(world, def->tag),
                              .is_trigger = true});
    }
}

static void trigger_begin_play(World *world, Slot slot)
{
    float after = actor_def(world, slot)->trigger.after;
    if (after >= 0) {
        timer_set(world, ticks_from_seconds(after), COMPONENT_TRIGGER, actor_id(world, slot),
                  TIMER_AFTER);
    }
}

static void trigger_stop(World *world, Slot slot)
{
    overlaps_unwatch(world, slot, true);
}

static void trigger_remove(World *world, Slot slot)
{
    heap_free(&world->heap, &trigger_at(world, slot)->postponed);
}

static const StateRule TRIGGER_RULES[] = {
    {RULE_BLOCK(Trigger, postponed, ActorId, MOST_POSTPONED, NULL)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Triggers, rows), .rules = TRIGGER_RULES,
     .for_each = COMPONENT_BIT(COMPONENT_TRIGGER)},
    {0},
};

const System TRIGGER_SYSTEM = {
    .id = COMPONENT_TRIGGER,
    .size = sizeof(Triggers),
    .fields = FIELDS,
    .serves = COMPONENT_BIT(COMPONENT_TRIGGER),
    .add = trigger_add,
    .start = trigger_start,
    .begin_play = trigger_begin_play,
    .stop = trigger_stop,
    .remove = trigger_remove,
    .timer = trigger_timer,
    .event = trigger_event,
    .verbs[VERB_FIRE] = verb_fire,
};
