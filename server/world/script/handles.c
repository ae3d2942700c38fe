#include "world/script/handles.h"

#include "world/actor/actor.h"
#include "world/script/internal.h"
#include "world/script/script.h"

#define METATABLE_KEY "actor"
#define CACHE_KEY "handles" // by id, and weak: one that nothing refers to can be made again unseen

static lua_Integer key_of(KeptKind kind, Slot slot)
{
    return (lua_Integer)kind << 32 | slot;
}

bool kept_push_existing(lua_State *lua, KeptKind kind, Slot slot)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    bool exists = lua_rawgeti(lua, -1, key_of(kind, slot)) == LUA_TTABLE;
    lua_remove(lua, -2);
    lua_pop(lua, exists ? 0 : 1);
    return exists;
}

static void pop_into(lua_State *lua, KeptKind kind, Slot slot)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, key_of(kind, slot));
    lua_pop(lua, 1);
}

void kept_push(lua_State *lua, KeptKind kind, Slot slot)
{
    if (!kept_push_existing(lua, kind, slot)) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        pop_into(lua, kind, slot);
    }
}

void kept_drop(lua_State *lua, KeptKind kind, Slot slot)
{
    lua_pushnil(lua);
    pop_into(lua, kind, slot);
}

void handle_push(lua_State *lua, ActorId id)
{
    if (id == NO_ACTOR) {
        lua_pushnil(lua);
        return;
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, CACHE_KEY);
    if (lua_rawgeti(lua, -1, (lua_Integer)id) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(ActorId *)lua_newuserdatauv(lua, sizeof id, 0) = id;
        luaL_setmetatable(lua, METATABLE_KEY);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (lua_Integer)id);
    }
    lua_remove(lua, -2);
}

ActorId handle_id(lua_State *lua, int index)
{
    return sandbox_actor_id(lua, index);
}

Slot handle_check(lua_State *lua, int argument)
{
    if (handle_id(lua, argument) == NO_ACTOR) {
        luaL_typeerror(lua, argument,
                       argument == 1 ? "an actor (write : and not . before a method)" : "actor");
    }
    return actor_resolve(runtime_world(lua), handle_id(lua, argument));
}

void handle_push_data(lua_State *lua, int index)
{
    Slot slot = handle_check(lua, index);
    if (slot == NO_SLOT || !kept_push_existing(lua, KEPT_SELF, slot)) {
        lua_newtable(lua);
    }
}

static int read_field(lua_State *lua)
{
    Slot slot = handle_check(lua, 1);
    if (slot != NO_SLOT && kept_push_existing(lua, KEPT_SELF, slot)) {
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, -2) != LUA_TNIL) {
            return 1;
        }
    }
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(1));
    return 1;
}

static int write_field(lua_State *lua)
{
    Slot slot = handle_check(lua, 1);
    if (lua_isfunction(lua, 3) || lua_isfunction(lua, 2) || lua_istable(lua, 2)) {
        return luaL_error(lua, "%s", NOT_PLAIN_MESSAGE);
    }
    if (slot == NO_SLOT) {
        return 0;
    }
    if (!actor_has(runtime_world(lua), slot, COMPONENT_SCRIPT)) {
        return luaL_error(lua, "this actor has no script, so it keeps no fields; set a property");
    }
    kept_push(lua, KEPT_SELF, slot);
    lua_insert(lua, 2);
    lua_rawset(lua, 2);
    return 0;
}

void handles_open(lua_State *lua)
{
    luaL_newmetatable(lua, METATABLE_KEY);
    lua_insert(lua, -2);
    lua_pushcclosure(lua, read_field, 1);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, write_field);
    lua_setfield(lua, -2, "__newindex");
    lua_pop(lua, 1);

    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, CACHE_KEY);
}
