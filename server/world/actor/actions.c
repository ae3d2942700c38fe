#include "world/actor/actions.h"

#include "scene/bind.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/actor/timers.h"

enum {
    MOST_WAITING = 1 << 20,
    // Lists that set each other off can multiply. Once actions have reached so many actors in a
    // tick, the lists go on in the next.
    MOST_TARGETS_A_TICK = 2 * LIMIT_ACTORS,
};

STATE_TYPES_BEGIN
// A list under way. A timer carries its index while it waits.
typedef struct Task {
    ActorId subject, holder;
    uint32_t next;
    uint16_t list; // a ListId
    bool is_own;
    bool has_waited; // the next action's delay is over
    uint64_t serial;
} Task;

typedef struct OwnTask {
    Slot slot;
    uint32_t unused;
    uint64_t serial;
} OwnTask;
STATE_TYPES_END

typedef struct Actions {
    ARRAY(Task) tasks;
    ARRAY(DefId) task_definitions;
    ARRAY(uint32_t) free_tasks;
    TABLE(OwnTask) own;
    uint64_t serials;

    VerbHandler *handlers[VERB_COUNT];
    SlotList targets; // a stack: each action that is running has its own stretch
    uint32_t nesting;
    uint64_t target_count; // in this tick
} Actions;

bool action_is_of_the_world(const Action *action, ActorId subject)
{
    Verb verb = action->verb;
    if (verb == VERB_PLAY) {
        return subject == NO_ACTOR && !action->has_actors && !action->tag && !action->spawned_by;
    }
    return verb == VERB_LOAD || verb == VERB_UNLOAD || verb == VERB_SAY || verb == VERB_SCORE ||
           verb == VERB_END_ROUND || verb == VERB_CHANGE_SCENE;
}

bool actions_can_nest(const World *world)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    return actions->nesting < LIMIT_NESTING;
}

void action_find_targets(World *world, const Action *action, ActorId subject, SlotList *targets)
{
    if (!action->has_actors && !action->tag && !action->spawned_by) {
        Slot slot = actor_resolve(world, subject);
        if (slot != NO_SLOT) {
            ARRAY_PUSH(targets, slot);
        }
        return;
    }
    uint32_t first = targets->count;
    for (uint32_t i = 0; i < action->actors.count; i++) {
        lookup_named(world, action->actors.items[i], targets);
    }
    if (action->tag) {
        lookup_tagged(world, action->tag, targets);
    }
    if (action->spawned_by) {
        lookup_spawned_by(world, action->spawned_by, targets);
    }
    actors_sort_once_each(world, targets, first);
}

// Carries on past an actor that it fails for, and gives the last failure.
static bool perform(World *world, const Action *action, const ActionContext *context, Error *error)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    VerbHandler *handler = actions->handlers[action->verb];
    if (!handler) {
        return error_set(error, "this action works only in a list");
    }
    if (actions->nesting >= 2 * LIMIT_NESTING) {
        return error_set(error, "actions set each other off more than %d deep", 2 * LIMIT_NESTING);
    }
    actions->nesting++;
    bool succeeded = true;
    if (action_is_of_the_world(action, context->subject)) {
        succeeded = handler(world, action, NO_SLOT, context, error);
    } else {
        uint32_t first = actions->targets.count;
        action_find_targets(world, action, context->subject, &actions->targets);
        actions->target_count += actions->targets.count - first;
        for (uint32_t i = first, end = actions->targets.count; i < end; i++) {
            Slot slot = actions->targets.items[i];
            world->effort += 2;
            succeeded &= handler(world, action, slot, context, error);
            actor_note_change(world, slot, CHANGE_BY_ACTION);
        }
        actions->targets.count = first;
    }
    actions->nesting--;
    return succeeded;
}

static ActionList list_of(const World *world, DefId definition, ListId list)
{
    if (list == LIST_LONE_ACTION) {
        return (ActionList){definition_action(world, definition), 1};
    }
    const ActorDef *def = definition_actor(world, definition);
    return list == LIST_TRIGGER_TASKS   ? def->trigger.tasks
           : list == LIST_POINT_ACTIONS ? def->control_point.actions
                                        : def->route.begin;
}

static bool is_wanted(const World *world, const Task *task)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    if (!task->is_own) {
        return true;
    }
    const OwnTask *own = TABLE_FIND(&actions->own, actor_resolve(world, task->subject));
    return own && own->serial == task->serial;
}

static bool suspend(World *world, Task task, DefId definition, Tick ticks, Error *error)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    uint32_t index = actions->tasks.count;
    if (actions->free_tasks.count > 0) {
        index = actions->free_tasks.items[--actions->free_tasks.count];
    } else if (index == MOST_WAITING) {
        return error_set(error, "more than %d lists of actions are waiting", MOST_WAITING);
    } else {
        ARRAY_RESIZE(&actions->tasks, index + 1);
        ARRAY_RESIZE(&actions->task_definitions, index + 1);
    }
    actions->tasks.items[index] = task;
    actions->task_definitions.items[index] = definition;
    definition_hold(world, definition);
    timer_set(world, ticks, SYSTEM_ACTIONS, task.subject, index);
    return true;
}

// Runs a task until it has to wait, and returns for how many ticks; 0 if it is over.
static Tick advance(World *world, Task *task, ActionList list)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    ActionContext context = {task->subject, task->holder, task->is_own};
    uint32_t first = task->next;
    uint32_t jumps = 0;
    while (task->next < list.count && is_wanted(world, task)) {
        const Action *action = &list.items[task->next];
        if (!task->has_waited && ticks_from_seconds(action->delay) > 0) {
            task->has_waited = true;
            return ticks_from_seconds(action->delay);
        }
        Tick pause = action->verb == VERB_WAIT ? ticks_from_seconds(action->seconds) : 0;
        // A loop with no wait in it goes round once a tick.
        bool has_looped = jumps > 1 || (jumps == 1 && task->next == first);
        if (pause == 0 && (has_looped || actions->target_count > MOST_TARGETS_A_TICK)) {
            return 1;
        }
        task->has_waited = false;
        task->next++;

        Error error;
        if (pause > 0) {
            return pause;
        }
        if (action->verb == VERB_BACK_TO) {
            // A list outlives its holder, but does not loop for ever without it.
            task->next =
                actor_resolve(world, task->holder) == NO_SLOT ? list.count : action->step - 1;
            jumps++;
        } else if (action->verb != VERB_WAIT && !perform(world, action, &context, &error)) {
            event_refuse(world, actor_resolve(world, task->holder), action->place, error.message);
        }
    }
    return 0;
}

static void run(World *world, Task task, DefId definition)
{
    ActionList list = list_of(world, definition, task.list);
    Tick ticks = advance(world, &task, list);
    Error error;
    if (ticks > 0 && suspend(world, task, definition, ticks, &error)) {
        return;
    }
    if (ticks > 0) {
        event_refuse(world, actor_resolve(world, task.holder), list.items[0].place, error.message);
    }
    if (task.is_own && is_wanted(world, &task)) {
        actions_cancel(world, id_slot(task.subject));
    }
}

void actions_start(World *world, const ActorDef *def, ListId list, ActionContext context)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    Task task = {.subject = context.subject,
                 .holder = context.holder,
                 .list = (uint16_t)list,
                 .is_own = context.is_own};
    if (context.is_own) {
        Slot slot = id_slot(context.subject);
        actions_cancel(world, slot);
        task.serial = ++actions->serials;
        TABLE_ADD(&actions->own, slot)->serial = task.serial;
    }
    run(world, task, def->id);
}

static void resume(World *world, const Timer *timer)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    Task task = actions->tasks.items[timer->data];
    DefId definition = actions->task_definitions.items[timer->data];
    actions->tasks.items[timer->data] = (Task){0};
    actions->task_definitions.items[timer->data] = 0;
    ARRAY_PUSH(&actions->free_tasks, timer->data);
    run(world, task, definition);
    definition_release(world, definition);
}

void actions_cancel(World *world, Slot slot)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    TABLE_REMOVE(&actions->own, slot);
}

bool action_do(World *world, const Node *keys, Slot subject, Error *error)
{
    Action action;
    if (!scene_bind_action(world->scene, keys, subject != NO_SLOT, &world->scratch, &action,
                           error)) {
        return false;
    }
    ActorId id = subject == NO_SLOT ? NO_ACTOR : actor_id(world, subject);
    Tick delay = ticks_from_seconds(action.delay);
    if (delay == 0) {
        return perform(world, &action, &(ActionContext){id, id, false}, error);
    }
    DefId definition = 0;
    Task task = {.subject = id, .holder = id, .list = LIST_LONE_ACTION, .has_waited = true};
    return definition_make_action(world, keys, &definition, error) &&
           suspend(world, task, definition, delay, error);
}

static void actions_begin_tick(World *world)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    actions->target_count = 0;
}

static void actions_open(World *world)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    for (const System *const *system = SYSTEMS; *system; system++) {
        for (Verb verb = 0; verb < VERB_COUNT; verb++) {
            if ((*system)->verbs[verb]) {
                assert(!actions->handlers[verb]);
                actions->handlers[verb] = (*system)->verbs[verb];
            }
        }
    }
}

static void actions_close(World *world)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    ARRAY_FREE(&actions->targets);
}

static void actions_scene_loading(World *world)
{
    Actions *actions = world->states[SYSTEM_ACTIONS];
    actions->tasks.count = actions->task_definitions.count = actions->free_tasks.count = 0;
    actions->target_count = 0;
}

static bool is_task(const World *world, uint32_t index)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    return index < actions->tasks.count;
}

static bool hold_task(World *world, uint32_t index)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    DefId definition = actions->task_definitions.items[index];
    bool is_lone = actions->tasks.items[index].list == LIST_LONE_ACTION;
    if (!(is_lone ? definition_is_action : definition_is_actor)(world, definition)) {
        return false;
    }
    definition_hold(world, definition);
    return true;
}

// Each entry is either free, or waits for one timer.
static bool actions_restored(World *world, Error *error)
{
    const Actions *actions = world->states[SYSTEM_ACTIONS];
    uint32_t timer_count, count = actions->free_tasks.count;
    const Timer *timers = timers_list(world, &timer_count);
    uint32_t *entries = ARENA_NEW(&world->scratch, uint32_t, count + timer_count);
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = actions->free_tasks.items[i];
    }
    for (uint32_t i = 0; i < timer_count; i++) {
        if (timers[i].system == SYSTEM_ACTIONS) {
            entries[count++] = timers[i].data;
        }
    }
    bool is_sound = actions->task_definitions.count == actions->tasks.count &&
                    state_lists_exactly(world, entries, count, actions->tasks.count, is_task);
    for (uint32_t i = actions->free_tasks.count; is_sound && i < count; i++) {
        is_sound = hold_task(world, entries[i]);
    }
    return is_sound || state_refuse(error, "waiting actions");
}

static const StateRule TASK_RULES[] = {
    {RULE_WHOLE(Task, list, 0, LIST_ID_COUNT - 1)},
    {RULE_FLAG(Task, is_own)},
    {RULE_FLAG(Task, has_waited)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Actions, tasks), .rules = TASK_RULES},
    {STATE_ARRAY(2, Actions, task_definitions), .unhashed = true},
    {STATE_ARRAY(3, Actions, free_tasks)},
    {STATE_TABLE(4, Actions, own)},
    {STATE_VALUE(5, Actions, serials)},
    {0},
};

const System ACTIONS_SYSTEM = {
    .id = SYSTEM_ACTIONS,
    .size = sizeof(Actions),
    .fields = FIELDS,
    .restored = actions_restored,
    .open = actions_open,
    .close = actions_close,
    .scene_loading = actions_scene_loading,
    .timer = resume,
    .phases[PHASE_INPUTS] = actions_begin_tick,
};
