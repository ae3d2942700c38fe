#include "world/script/invoke.h"

#include "world/actor.h"
#include "world/events.h"
#include "world/script/handles.h"
#include "world/script/kept.h"
#include "world/script/values.h"
#include "world/timers.h"

// Looking through all that a script keeps is too slow to do after every call.
enum {
    AUDIT_TICKS = TICKS_PER_SECOND
};

Runtime *script_runtime(const World *world)
{
    const Scripts *scripts = world->states[COMPONENT_SCRIPT];
    return scripts->runtime;
}

lua_State *script_lua(const World *world)
{
    return runtime_lua(script_runtime(world));
}

static Script *script_at(World *world, Slot slot)
{
    Scripts *scripts = world->states[COMPONENT_SCRIPT];
    return TABLE_FIND(&scripts->rows, slot);
}

static void switch_off(World *world, Slot slot, const ScriptFault *fault)
{
    Script *script = script_at(world, slot);
    if (!script->is_off) {
        script->is_off = true;
        Error error;
        event_emit(world, EVENT_SCRIPT_ERROR, slot, NO_SLOT, script_fault_describe(fault, &error));
    }
    lua_State *lua = script_lua(world);
    kept_drop(lua, KEEPER_SELF, slot);
    kept_drop(lua, KEEPER_TIMERS, slot);
}

const Module *script_module(World *world, Slot slot)
{
    const Script *script = script_at(world, slot);
    if (!script || script->is_off) {
        return NULL;
    }
    ScriptFault fault;
    const Module *module =
        runtime_load(script_runtime(world), actor_def(world, slot)->script, &fault);
    if (!module) {
        switch_off(world, slot, &fault);
    }
    return module;
}

bool script_prepare(World *world, Slot slot, const char *function)
{
    const Module *module = script_module(world, slot);
    if (!module) {
        return false;
    }
    lua_State *lua = script_lua(world);
    if (module_push_field(module, function) != LUA_TFUNCTION) {
        lua_pop(lua, 1);
        return false;
    }
    handle_push(lua, actor_id(world, slot));
    return true;
}

bool script_invoke(World *world, Slot slot, int argument_count, int result_count)
{
    const Module *module = script_module(world, slot);
    // The call gets a stream of its own, since the row may move, or be called again, meanwhile.
    Random random = {random_next(&script_at(world, slot)->random)};
    ScriptFault fault;
    if (!runtime_call(module, 1 + argument_count, result_count, &random, &fault)) {
        switch_off(world, slot, &fault);
        return false;
    }
    Script *script = script_at(world, slot);
    if (!script->audit_is_due) {
        script->audit_is_due = true;
        timer_set(world, AUDIT_TICKS, COMPONENT_SCRIPT, actor_id(world, slot), TIMER_AUDIT);
    }
    return true;
}

void script_audit(World *world, Slot slot)
{
    lua_State *lua = script_lua(world);
    script_at(world, slot)->audit_is_due = false;
    ScriptFault fault = {{actor_def(world, slot)->script->path, 1, 1}, {NOT_PLAIN_MESSAGE}};
    if (!kept_is_plain(lua, KEEPER_SELF, slot, &fault.place.line) ||
        !kept_is_plain(lua, KEEPER_TIMERS, slot, &fault.place.line)) {
        switch_off(world, slot, &fault);
    }
}

int script_call(lua_State *lua, World *world, Slot slot)
{
    const char *function = value_check_name(lua, 2);
    int argument_count = lua_gettop(lua) - 2;
    if (!script_module(world, slot)) {
        return 0;
    }
    if (!script_prepare(world, slot, function)) {
        return luaL_error(lua, "that actor's script has no function \"%s\"", function);
    }
    lua_rotate(lua, 3, 2);
    return script_invoke(world, slot, argument_count, 1) ? 1 : 0;
}
