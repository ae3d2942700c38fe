#include "sandbox/library.h"

#include <lualib.h>
#include <string.h>

#include "base/memory.h"

void sandbox_wrap(lua_State *lua, const char *name, lua_CFunction wrapper)
{
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

// Directly, and not through Lua, so that its errors name the script's line and the function.
int sandbox_call_original(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

const char *sandbox_push_text(lua_State *lua, int index)
{
    if (sandbox_actor_id(lua, index) != NO_ACTOR) {
        return lua_pushfstring(lua, "actor %I", (lua_Integer)sandbox_actor_id(lua, index));
    }
    if (lua_istable(lua, index) || lua_isfunction(lua, index)) {
        return lua_pushstring(lua, luaL_typename(lua, index));
    }
    // The sign of a NaN depends on the processor.
    if (lua_type(lua, index) == LUA_TNUMBER && !lua_rawequal(lua, index, index)) {
        return lua_pushliteral(lua, "nan");
    }
    return luaL_tolstring(lua, index, NULL);
}

void sandbox_spell_arguments(lua_State *lua, char *line, size_t capacity)
{
    line[0] = '\0';
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        size_t used = strlen(line);
        if (i > 1 && used + 1 < capacity) {
            line[used++] = ' ';
        }
        script_copy_as_utf8(line + used, capacity - used, sandbox_push_text(lua, i));
        lua_pop(lua, 1);
    }
}

static int plain_tostring(lua_State *lua)
{
    luaL_checkany(lua, 1);
    sandbox_push_text(lua, 1);
    return 1;
}

static int bounded_tonumber(lua_State *lua)
{
    sandbox_charge(lua, lua_type(lua, 1) == LUA_TSTRING ? (double)lua_rawlen(lua, 1) / 8 : 0);
    return sandbox_call_original(lua);
}

static int bounded_pcall(lua_State *lua)
{
    luaL_checkany(lua, 1);
    sandbox_charge(lua, 10);
    bool succeeded = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0) == LUA_OK;
    sandbox_check_limits(lua);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

void sandbox_open_base(lua_State *lua)
{
    static const char *const REMOVED[] = {
        "collectgarbage", "dofile", "getmetatable", "load",         "loadfile", "print", "rawequal",
        "rawget",         "rawlen", "rawset",       "setmetatable", "warn",     "xpcall"};
    luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
    for (size_t i = 0; i < COUNT_OF(REMOVED); i++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, REMOVED[i]);
    }
    lua_register(lua, "tostring", plain_tostring);
    lua_register(lua, "pcall", bounded_pcall);
    sandbox_wrap(lua, "tonumber", bounded_tonumber);
    lua_pop(lua, 1);
}
