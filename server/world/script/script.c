#include "base/hash.h"
#include "base/memory.h"
#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/removal.h"
#include "world/script/handles.h"
#include "world/script/invoke.h"
#include "world/script/kept.h"
#include "world/script/reload.h"
#include "world/script/values.h"

enum {
    DEAF_FILES = 64 // places in a cache
};

typedef enum Audience {
    HEARD_BY_NOBODY,
    HEARD_BY_ACTOR,    // as (self, other)
    HEARD_BY_BOTH,     // each as (self, the other)
    HEARD_BY_EVERYONE, // as (self, the event's actor or else its text)
} Audience;

static const Audience AUDIENCES[EVENT_TYPE_COUNT] = {
    [EVENT_PENNED] = HEARD_BY_BOTH,
    [EVENT_HERDER_JOIN] = HEARD_BY_EVERYONE,
    [EVENT_HERDER_LEAVE] = HEARD_BY_EVERYONE,
    [EVENT_ROUND_START] = HEARD_BY_EVERYONE,
    [EVENT_ROUND_END] = HEARD_BY_EVERYONE,
    [EVENT_OVERLAP_BEGIN] = HEARD_BY_ACTOR,
    [EVENT_OVERLAP_END] = HEARD_BY_ACTOR,
    [EVENT_FIRE] = HEARD_BY_ACTOR,
    [EVENT_GO] = HEARD_BY_ACTOR,
    [EVENT_ARRIVE] = HEARD_BY_BOTH,
    [EVENT_WAIT] = HEARD_BY_ACTOR,
    [EVENT_FINISH] = HEARD_BY_ACTOR,
    [EVENT_BLOCKED] = HEARD_BY_ACTOR,
    [EVENT_CRASH] = HEARD_BY_BOTH,
};

const char *script_handler_name(uint32_t index)
{
    static const char *const OTHERS[] = {"tick", "use", "calls"};
    if (index < STEP_COUNT) {
        return STEP_NAMES[index];
    }
    index -= STEP_COUNT;
    for (EventType type = 0; type < EVENT_TYPE_COUNT; type++) {
        if (AUDIENCES[type] != HEARD_BY_NOBODY && index-- == 0) {
            return EVENT_SPELLINGS[type].name;
        }
    }
    return index < COUNT_OF(OTHERS) ? OTHERS[index] : NULL;
}

static bool is_listening(const World *world, Slot slot)
{
    return slot != NO_SLOT && actor_at(world, slot)->stage == STAGE_PLAYING &&
           actor_is_active(world, slot, COMPONENT_SCRIPT);
}

static void take_step(World *world, Slot slot, LifeStep step, ComponentId component)
{
    Scripts *scripts = scripts_of(world);
    if (!TABLE_FIND(&scripts->rows, slot)) {
        TABLE_ADD(&scripts->rows, slot)->random =
            world_random(world, actor_id(world, slot), COMPONENT_SCRIPT);
    }
    if (step == STEP_BEGIN_PLAY && script_prepare(world, slot, "tick")) {
        lua_pop(script_lua(world), 2);
        (void)TABLE_ADD(&scripts->tickers, slot);
    }
    if (script_prepare(world, slot, STEP_NAMES[step])) {
        lua_pushstring(script_lua(world), step == STEP_END_PLAY
                                              ? END_REASON_NAMES[actor_at(world, slot)->doom - 1]
                                              : COMPONENT_NAMES[component]);
        script_invoke(world, slot, 1, 0);
    }
}

// Those that are spawned meanwhile have their first tick in the next.
static void tick_scripts(World *world)
{
    Scripts *scripts = scripts_of(world);
    for (uint32_t i = 0, count = scripts->tickers.count; i < count; i++) {
        Slot slot = scripts->tickers.items[i].slot;
        if (actor_is_live(world, slot) && is_listening(world, slot) &&
            script_prepare(world, slot, "tick")) {
            lua_pushnumber(script_lua(world), 1.0 / TICKS_PER_SECOND);
            script_invoke(world, slot, 1, 0);
        }
    }
}

static void notify(World *world, Slot slot, const char *function, ActorId about, const char *text)
{
    if (is_listening(world, slot) && script_prepare(world, slot, function)) {
        if (about != NO_ACTOR) {
            handle_push(script_lua(world), about);
        } else {
            lua_pushstring(script_lua(world), text);
        }
        script_invoke(world, slot, 1, 0);
    }
}

// Pushes a module's function, from one of its tables if that is named; or pushes nothing.
static bool push_handler(lua_State *lua, const Module *module, const char *table, const char *name)
{
    int top = lua_gettop(lua);
    int type = module_push_field(module, table ? table : name);
    if (table) {
        type = type == LUA_TTABLE ? lua_getfield(lua, -1, name) : LUA_TNIL;
        lua_replace(lua, top + 1);
    }
    lua_settop(lua, top + (type == LUA_TFUNCTION));
    return type == LUA_TFUNCTION;
}

// A thousand players' scripts are one file, so it is asked once whether it has the function.
static void tell_all(World *world, const char *table, const char *function, ActorId about,
                     const Value *arguments, uint32_t argument_count)
{
    Scripts *scripts = scripts_of(world);
    lua_State *lua = script_lua(world);
    const SceneFile *deaf[DEAF_FILES] = {0};
    for (uint32_t i = 0, count = scripts->rows.count; i < count; i++) {
        Slot slot = scripts->rows.items[i].slot;
        const SceneFile *file = actor_def(world, slot)->script;
        const SceneFile **known = &deaf[hash_combine(0, (uintptr_t)file) % DEAF_FILES];
        const Module *module =
            *known != file && is_listening(world, slot) ? script_module(world, slot) : NULL;
        if (module && !push_handler(lua, module, table, function)) {
            *known = file;
        } else if (module) {
            handle_push(lua, actor_id(world, slot));
            if (about != NO_ACTOR) {
                handle_push(lua, about);
            }
            for (uint32_t j = 0; j < argument_count; j++) {
                value_push(lua, arguments[j]);
            }
            script_invoke(world, slot, (about != NO_ACTOR) + (int)argument_count, 0);
        }
    }
}

static void notify_all(World *world, const char *function, ActorId about, const char *text)
{
    Value argument = value_text(text); // which is nil if there is no text
    tell_all(world, NULL, function, about, &argument, about == NO_ACTOR);
}

const char *const DEED_NAMES[DEED_COUNT] = {"bark", "press", "choose", "chat"};

void script_announce(World *world, Deed deed, ActorId herder, const Value *arguments,
                     uint32_t argument_count)
{
    tell_all(world, "on", DEED_NAMES[deed], herder, arguments, argument_count);
}

bool scripts_hear_use(World *world)
{
    lua_State *lua = script_lua(world);
    for (uint32_t i = 0; i < world->scene->definitions.count; i++) {
        const SceneFile *file = world->scene->definitions.items[i]->script;
        ScriptFault fault;
        const Module *module = file ? runtime_load(script_runtime(world), file, &fault) : NULL;
        if (module &&
            (push_handler(lua, module, NULL, "use") || push_handler(lua, module, "calls", "use"))) {
            lua_pop(lua, 1);
            return true;
        }
    }
    return false;
}

static void on_event(World *world, const Event *event)
{
    const char *function = EVENT_SPELLINGS[event->type].name;
    Audience audience = AUDIENCES[event->type];
    if (audience == HEARD_BY_EVERYONE) {
        notify_all(world, function, event->actor,
                   event->type == EVENT_ROUND_END ? event->text : NULL);
    } else if (audience != HEARD_BY_NOBODY) {
        notify(world, actor_resolve(world, event->actor), function, event->other, NULL);
    }
    if (audience == HEARD_BY_BOTH) {
        notify(world, actor_resolve(world, event->other), function, event->actor, NULL);
    }
}

// A client reaches only the functions in a script's `calls` table.
void script_hear_call(World *world, const Call *call)
{
    Slot slot = id_slot(call->actor);
    lua_State *lua = script_lua(world);
    int top = lua_gettop(lua);
    const Module *module = is_listening(world, slot) ? script_module(world, slot) : NULL;
    if (module && push_handler(lua, module, "calls", call->name)) {
        handle_push(lua, call->actor);
        for (uint32_t i = 0; i < call->argument_count; i++) {
            value_push(lua, call->arguments[i]);
        }
        script_invoke(world, slot, (int)call->argument_count, 0);
    }
    lua_settop(lua, top);
}

static void on_input(World *world, const Input *input)
{
    if (input->type != INPUT_CALL) {
        return;
    }
    const Call *call = &input->call;
    script_hear_call(world, call);
    if (strcmp(call->name, "use") == 0 &&
        actor_has(world, id_slot(call->actor), COMPONENT_HERDER)) {
        notify_all(world, "use", call->actor, NULL);
    }
}

static bool verb_call(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    if (!actor_is_active(world, slot, COMPONENT_SCRIPT) || !script_module(world, slot)) {
        return true;
    }
    if (!script_prepare(world, slot, action->function)) {
        return error_set(error, "%s has no function \"%s\"", actor_def(world, slot)->script->path,
                         action->function);
    }
    handle_push(script_lua(world), context->subject);
    script_invoke(world, slot, 1, 0);
    return true;
}

static void script_remove(World *world, Slot slot)
{
    Scripts *scripts = scripts_of(world);
    kept_drop(script_lua(world), KEPT_SELF, slot);
    kept_drop(script_lua(world), KEPT_TIMERS, slot);
    TABLE_REMOVE(&scripts->rows, slot);
    TABLE_REMOVE(&scripts->tickers, slot);
}

// The last counts of a round, or of a run, follow the last end_play.
static void report_counts_as_scene_ends(World *world, Slot slot)
{
    (void)slot;
    if (actors_are_all_going(world)) {
        faults_report_counts(world);
    }
}

static void start_runtime(World *world)
{
    runtime_destroy(scripts_of(world)->runtime);
    scripts_of(world)->runtime = scripts_load(world);
}

// What the referee keeps goes from one runtime to the next as it does through a save.
static void scripts_scene_loading(World *world)
{
    Bytes kept = {0};
    if (world->lifecycle.referee != NO_ACTOR) {
        kept_save(script_lua(world), &kept);
    }
    start_runtime(world);
    bool is_sound = kept_restore(script_lua(world), &kept, &(Error){0});
    assert(is_sound);
    ARRAY_FREE(&kept);
    faults_scene_loading(world);
}

static void write_kept(World *world)
{
    Scripts *scripts = scripts_of(world);
    kept_save(script_lua(world), &scripts->kept);
    scripts->may_keep_lazy_lists = false;
}

// An order can hand its route's points to a script. Writing them spells out their names.
static void spell_out_kept_names(World *world, Symbol symbol)
{
    (void)symbol;
    if (scripts_of(world)->may_keep_lazy_lists) {
        write_kept(world);
    }
}

static bool scripts_restored(World *world, Error *error)
{
    start_runtime(world);
    faults_restored(world);
    return kept_restore(script_lua(world), &scripts_of(world)->kept, error);
}

static void scripts_close(World *world)
{
    Scripts *scripts = scripts_of(world);
    runtime_destroy(scripts->runtime);
    faults_close(world);
    ARRAY_FREE(&scripts->scratch);
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Scripts, rows), .for_each = COMPONENT_BIT(COMPONENT_SCRIPT)},
    {STATE_TABLE(2, Scripts, tickers), .only_for = COMPONENT_BIT(COMPONENT_SCRIPT)},
    {STATE_ARRAY(3, Scripts, kept), .slow_flush = write_kept},
    {STATE_VALUE(4, Scripts, digest)},
    {STATE_ARRAY(5, Scripts, faults.counters), .rules = ERROR_COUNT_RULES, .unhashed = true},
    {0},
};

const System SCRIPT_SYSTEM = {
    .id = COMPONENT_SCRIPT,
    .size = sizeof(Scripts),
    .fields = FIELDS,
    .close = scripts_close,
    .restored = scripts_restored,
    .scene_loading = scripts_scene_loading,
    .serves = COMPONENT_BIT(COMPONENT_SCRIPT),
    .step = take_step,
    .remove = script_remove,
    .forget = report_counts_as_scene_ends,
    .symbol_freed = spell_out_kept_names,
    .input = on_input,
    .timer = script_timer_fires,
    .event = on_event,
    .phases[PHASE_INPUTS] = scripts_reload_if_due,
    .phases[PHASE_DECIDE] = tick_scripts,
    .phases[PHASE_DESPAWN] = scripts_review_memory,
    .verbs[VERB_CALL] = verb_call,
};
