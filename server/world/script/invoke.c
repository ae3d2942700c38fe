#include "world/script/invoke.h"

#include "world/actor/actor.h"
#include "world/actor/timers.h"
#include "world/script/handles.h"
#include "world/script/hoards.h"
#include "world/script/values.h"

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

void script_switch_off(World *world, Slot slot, const ScriptFault *fault)
{
    Script *script = script_at(world, slot);
    if (!script->is_off) {
        script->is_off = true;
        fault_report_switch_off(world, slot, fault, "script");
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
        script_switch_off(world, slot, &fault);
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
    bool succeeded = runtime_call(module, 1 + argument_count, result_count, &random, &fault);
    if (!succeeded) {
        (fault.is_runaway ? script_switch_off : fault_report)(world, slot, &fault);
    }
    hoards_check(world);
    Script *script = script_at(world, slot);
    if (!script->audit_is_due) {
        script->audit_is_due = true;
        timer_set(world, AUDIT_TICKS, COMPONENT_SCRIPT, actor_id(world, slot), TIMER_AUDIT);
    }
    return succeeded;
}

bool script_audit_kept(World *world, Keeper keeper, Slot slot, uint32_t *line)
{
    Scripts *scripts = world->states[COMPONENT_SCRIPT];
    scripts->may_keep_lazy_lists |= keeper == KEEPER_ORDER;
    return kept_audit(script_lua(world), keeper, slot, &scripts->digest, line);
}

void script_audit(World *world, Slot slot)
{
    script_at(world, slot)->audit_is_due = false;
    ScriptFault fault = {.place = {actor_def(world, slot)->script->path, 1, 1},
                         .cause = {NOT_PLAIN_MESSAGE}};
    bool is_plain = script_audit_kept(world, KEEPER_SELF, slot, &fault.place.line);
    is_plain &= script_audit_kept(world, KEEPER_TIMERS, slot, &fault.place.line);
    if (!is_plain) {
        fault_report(world, slot, &fault);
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
