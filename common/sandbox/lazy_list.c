// The table itself stays empty, so that every use of it reaches its metatable. That holds the items
// and, by their indices, the values that have been made of them.

#include "sandbox/lazy_list.h"

#define ITEMS_KEY "items"

typedef struct Items {
    LazyMaker *make;
    size_t count, size;
    char bytes[];
} Items;

// Null if the value is no lazy list.
static const Items *items_of(lua_State *lua, int index)
{
    if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, ITEMS_KEY) == LUA_TNIL) {
        return NULL;
    }
    const Items *items = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return items;
}

static void push_entry(lua_State *lua, int list, const Items *items, lua_Integer number)
{
    lua_getmetatable(lua, list);
    if (lua_rawgeti(lua, -1, number) == LUA_TNIL) {
        lua_pop(lua, 1);
        items->make(lua, items->bytes + (size_t)(number - 1) * items->size);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, number);
    }
    lua_remove(lua, -2);
}

void lazy_list_fill(lua_State *lua, int index)
{
    int list = lua_absindex(lua, index);
    const Items *items = items_of(lua, list);
    if (!items) {
        return;
    }
    for (lua_Integer number = 1; number <= (lua_Integer)items->count; number++) {
        push_entry(lua, list, items, number);
        lua_rawseti(lua, list, number);
    }
    lua_pushnil(lua);
    lua_setmetatable(lua, list);
}

static int read_entry(lua_State *lua)
{
    const Items *items = items_of(lua, 1);
    lua_Integer number = lua_type(lua, 2) == LUA_TNUMBER ? lua_tointeger(lua, 2) : 0;
    if (number < 1 || number > (lua_Integer)items->count) {
        return 0;
    }
    push_entry(lua, 1, items, number);
    return 1;
}

static int write_entry(lua_State *lua)
{
    lazy_list_fill(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

static int count_entries(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)items_of(lua, 1)->count);
    return 1;
}

void *lazy_list_push(lua_State *lua, uint32_t count, size_t item_size, LazyMaker *make)
{
    static const luaL_Reg METHODS[] = {{"__index", read_entry},
                                       {"__newindex", write_entry},
                                       {"__len", count_entries},
                                       {NULL, NULL}};
    lua_newtable(lua);
    lua_createtable(lua, 0, 8);
    luaL_setfuncs(lua, METHODS, 0);
    Items *items = lua_newuserdatauv(lua, sizeof *items + count * item_size, 0);
    *items = (Items){make, count, item_size};
    lua_setfield(lua, -2, ITEMS_KEY);
    lua_setmetatable(lua, -2);
    return items->bytes;
}
