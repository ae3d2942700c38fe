// A script's timers. Each is a kept list: the function's name, the ticks between repeats, the
// number of arguments, and the arguments. The world's timer carries its number.

#include "world/actor/actor.h"
#include "world/actor/timers.h"
#include "world/script/invoke.h"
#include "world/script/kept.h"
#include "world/script/values.h"

enum {
    FUNCTION = 1,
    PERIOD,
    ARGUMENT_COUNT,
    TIMER_INSTRUCTIONS = 50,
};

static int set_timer(lua_State *lua, World *world, Slot slot, bool repeats)
{
    Tick ticks = ticks_from_seconds(value_check_float(lua, 2));
    ticks = ticks ? ticks : 1;
    luaL_argcheck(lua, !lua_isfunction(lua, 3), 3,
                  "give the function's name, as text, so that a checkpoint can hold it");
    const char *function = value_check_name(lua, 3);
    int argument_count = lua_gettop(lua) - 3;
    if (argument_count > LIMIT_CALL_ARGUMENTS) {
        return luaL_error(lua, "a timer can have at most %d arguments", LIMIT_CALL_ARGUMENTS);
    }
    sandbox_charge(lua, TIMER_INSTRUCTIONS);
    if (actor_has(world, slot, COMPONENT_SCRIPT) && !script_module(world, slot)) {
        return 0;
    }
    if (!script_prepare(world, slot, function)) {
        return luaL_error(lua, "the script has no function \"%s\" in the table that it returns",
                          function);
    }
    lua_pop(lua, 2);

    kept_push(lua, KEPT_TIMERS, slot);
    lua_createtable(lua, ARGUMENT_COUNT + argument_count, 0);
    lua_pushvalue(lua, 3);
    lua_rawseti(lua, -2, FUNCTION);
    lua_pushinteger(lua, repeats ? (lua_Integer)ticks : 0);
    lua_rawseti(lua, -2, PERIOD);
    lua_pushinteger(lua, argument_count);
    lua_rawseti(lua, -2, ARGUMENT_COUNT);
    for (int i = 1; i <= argument_count; i++) {
        lua_pushvalue(lua, 3 + i);
        lua_rawseti(lua, -2, ARGUMENT_COUNT + i);
    }

    Script *script = TABLE_GET(&scripts_of(world)->rows, slot);
    script->last_timer = script->last_timer == UINT32_MAX ? 1 : script->last_timer + 1;
    lua_rawseti(lua, -2, script->last_timer);
    timer_set(world, ticks, COMPONENT_SCRIPT, actor_id(world, slot), script->last_timer);
    return 0;
}

int script_after(lua_State *lua, World *world, Slot slot)
{
    return set_timer(lua, world, slot, false);
}

int script_every(lua_State *lua, World *world, Slot slot)
{
    return set_timer(lua, world, slot, true);
}

// A cancelled timer stays, as false, until it is due. So the scripts' memory limit bounds the
// world's queue of timers too.
int script_cancel(lua_State *lua, World *world, Slot slot)
{
    (void)world;
    value_check_name(lua, 2);
    if (!kept_push_existing(lua, KEPT_TIMERS, slot)) {
        return 0;
    }
    int timers = lua_gettop(lua);
    double count = 0;
    for (lua_pushnil(lua); lua_next(lua, timers); lua_settop(lua, timers + 1)) {
        if (lua_istable(lua, -1) && lua_rawgeti(lua, -1, FUNCTION) && lua_rawequal(lua, -1, 2)) {
            lua_pushboolean(lua, false);
            lua_rawseti(lua, timers, lua_tointeger(lua, timers + 1));
        }
        count++;
    }
    sandbox_charge(lua, count);
    return 0;
}

static lua_Integer read_integer(lua_State *lua, int table, int index)
{
    lua_rawgeti(lua, table, index);
    lua_Integer value = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static void fire(World *world, Slot slot, uint32_t number)
{
    lua_State *lua = script_lua(world);
    int timers = lua_gettop(lua);
    int entry = timers + 1;
    bool is_set = lua_rawgeti(lua, timers, number) == LUA_TTABLE;
    lua_Integer period = is_set ? read_integer(lua, entry, PERIOD) : 0;
    if (period > 0) {
        timer_set(world, (Tick)period, COMPONENT_SCRIPT, actor_id(world, slot), number);
    } else {
        lua_pushnil(lua);
        lua_rawseti(lua, timers, number);
    }
    if (is_set && actor_is_live(world, slot) && actor_is_active(world, slot, COMPONENT_SCRIPT) &&
        lua_rawgeti(lua, entry, FUNCTION) == LUA_TSTRING &&
        script_prepare(world, slot, lua_tostring(lua, -1))) {
        // The entry may be from a save.
        lua_Unsigned given = (lua_Unsigned)read_integer(lua, entry, ARGUMENT_COUNT);
        int count = given <= LIMIT_CALL_ARGUMENTS ? (int)given : 0;
        for (int i = 1; i <= count; i++) {
            lua_rawgeti(lua, entry, ARGUMENT_COUNT + i);
        }
        script_invoke(world, slot, count, 0);
    }
    lua_settop(lua, timers - 1);
}

void script_timer_fires(World *world, const Timer *timer)
{
    Slot slot = actor_resolve(world, timer->actor);
    if (slot == NO_SLOT) {
        return;
    }
    if (timer->data == TIMER_AUDIT) {
        script_audit(world, slot);
    } else if (kept_push_existing(script_lua(world), KEPT_TIMERS, slot)) {
        fire(world, slot, timer->data);
    }
}
