// Lua walks a table in the order of its hashes, which differ from run to run, and its sort picks
// pivots by the clock. Here keys come sorted, and the sort is a stable merge.

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "sandbox/lazy_list.h"
#include "sandbox/library.h"

// Finding even one key means going over every place that the table has ever had for one.
enum {
    WALK_INSTRUCTIONS = 40
};

typedef enum Rank {
    RANK_BOOLEAN,
    RANK_NUMBER,
    RANK_TEXT,
    RANK_ACTOR,
    RANK_NONE,
} Rank;

typedef struct Key {
    Rank rank;
    double number;
    lua_Integer whole; // tells apart large integers, and is the length of text
    const char *text;
    lua_Integer place; // in the list of keys as they were found
} Key;

static Key read_key(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return (Key){RANK_BOOLEAN, .whole = lua_toboolean(lua, index)};
    case LUA_TNUMBER:
        return (Key){RANK_NUMBER, .number = lua_tonumber(lua, index),
                     .whole = lua_tointeger(lua, index)};
    case LUA_TSTRING:
        return (Key){RANK_TEXT, .whole = (lua_Integer)lua_rawlen(lua, index),
                     .text = lua_tostring(lua, index)};
    case LUA_TUSERDATA:
        return (Key){RANK_ACTOR, .whole = (lua_Integer)sandbox_actor_id(lua, index)};
    default:
        return (Key){.rank = RANK_NONE};
    }
}

static int compare_keys(const void *first, const void *second)
{
    const Key *a = first;
    const Key *b = second;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->number != b->number) {
        return a->number < b->number ? -1 : 1;
    }
    int order = a->text && b->text
                    ? memcmp(a->text, b->text, (size_t)(a->whole < b->whole ? a->whole : b->whole))
                    : 0;
    return order ? order : (a->whole > b->whole) - (a->whole < b->whole);
}

static int refuse_key(lua_State *lua)
{
    return luaL_error(lua,
                      "a table that has a table or a function as a key has no repeatable order");
}

void sandbox_push_contents(lua_State *lua, int index)
{
    lazy_list_fill(lua, index);
    if (luaL_getmetafield(lua, index, "__newindex") == LUA_TNIL) {
        lua_pushvalue(lua, index);
    } else {
        lua_pop(lua, 1);
        luaL_getmetafield(lua, index, "__index");
    }
}

lua_Integer sandbox_push_plain_keys(lua_State *lua, int index, bool *had_others)
{
    sandbox_push_contents(lua, index);
    int table = lua_gettop(lua);
    int found = table + 1;
    lua_newtable(lua);
    lua_Integer count = 0;
    *had_others = false;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pop(lua, 1);
        if (read_key(lua, -1).rank == RANK_NONE) {
            *had_others = true;
        } else {
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, found, ++count);
        }
    }

    Key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof(Key), 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, found, i + 1);
        keys[i] = read_key(lua, -1);
        keys[i].place = i + 1;
        lua_pop(lua, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, found, keys[i].place);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_replace(lua, table);
    lua_settop(lua, table);
    return count;
}

lua_Integer sandbox_push_keys(lua_State *lua, int index)
{
    bool had_others;
    lua_Integer count = sandbox_push_plain_keys(lua, index, &had_others);
    if (had_others) {
        refuse_key(lua);
    }
    return count;
}

// An actor, such as `self`, is walked as the table of what is kept on it.
static void take_table_argument(lua_State *lua)
{
    if (sandbox_actor_id(lua, 1) != NO_ACTOR && sandbox_of(lua)->push_actor_data) {
        sandbox_of(lua)->push_actor_data(lua, 1);
        lua_replace(lua, 1);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
}

// Its upvalues are the table, its keys, and how many of them have been given.
static int next_pair(lua_State *lua)
{
    lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), given + 1) != LUA_TNIL) {
        lua_pushinteger(lua, ++given);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_gettable(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

static int sorted_pairs(lua_State *lua)
{
    take_table_argument(lua);
    lua_settop(lua, 1);
    sandbox_charge(lua, WALK_INSTRUCTIONS + 2 * (double)sandbox_push_keys(lua, 1));
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

// The least key above the given one.
static int sorted_next(lua_State *lua)
{
    enum {
        WALKED = 1,
        AFTER,
        LEAST,
        CONTENTS
    };
    take_table_argument(lua);
    lua_settop(lua, AFTER);
    lua_pushnil(lua);
    sandbox_push_contents(lua, WALKED);
    Key after = read_key(lua, AFTER);
    Key least = {.rank = RANK_NONE};
    double count = 0;
    for (lua_pushnil(lua); lua_next(lua, CONTENTS); lua_pop(lua, 1)) {
        Key key = read_key(lua, -2);
        if (key.rank == RANK_NONE) {
            return refuse_key(lua);
        }
        if ((lua_isnil(lua, AFTER) || compare_keys(&key, &after) > 0) &&
            compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -2, LEAST);
        }
        count++;
    }
    sandbox_charge(lua, WALK_INSTRUCTIONS + count);
    lua_pushvalue(lua, LEAST);
    lua_pushvalue(lua, LEAST);
    return lua_rawget(lua, CONTENTS) == LUA_TNIL ? 1 : 2;
}

enum {
    SORTED = 1,
    COMPARISON,
    FROM,
    TO
};

static bool goes_before(lua_State *lua, lua_Integer a, lua_Integer b)
{
    lua_pushvalue(lua, COMPARISON);
    lua_rawgeti(lua, FROM, a);
    lua_rawgeti(lua, FROM, b);
    bool result;
    if (lua_isnil(lua, COMPARISON)) {
        result = lua_compare(lua, -2, -1, LUA_OPLT);
    } else {
        lua_call(lua, 2, 1);
        result = lua_toboolean(lua, -1);
    }
    lua_settop(lua, TO);
    return result;
}

static void merge_runs(lua_State *lua, lua_Integer count, lua_Integer width)
{
    sandbox_charge(lua, (double)count);
    for (lua_Integer start = 1; start <= count; start += 2 * width) {
        lua_Integer middle = start + width <= count ? start + width : count + 1;
        lua_Integer end = middle + width <= count ? middle + width : count + 1;
        for (lua_Integer out = start, left = start, right = middle; out < end; out++) {
            bool takes_right = left == middle || (right < end && goes_before(lua, right, left));
            lua_rawgeti(lua, FROM, takes_right ? right++ : left++);
            lua_rawseti(lua, TO, out);
        }
    }
}

static int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, SORTED, LUA_TTABLE);
    lua_settop(lua, COMPARISON);
    luaL_argexpected(lua, lua_isnil(lua, COMPARISON) || lua_isfunction(lua, COMPARISON), COMPARISON,
                     "function");
    lua_Integer count = luaL_len(lua, SORTED);
    sandbox_charge(lua, (double)count);
    lua_createtable(lua, (int)count, 0);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, SORTED, i);
        lua_rawseti(lua, FROM, i);
    }
    for (lua_Integer width = 1; width < count; width *= 2) {
        merge_runs(lua, count, width);
        lua_insert(lua, FROM);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, FROM, i);
        lua_seti(lua, SORTED, i);
    }
    return 0;
}

// Pays for the items from one argument to another, which default to the whole list.
static int by_range(lua_State *lua, int first, int last)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    double count = (double)luaL_opt(lua, luaL_checkinteger, last, luaL_len(lua, 1)) -
                   (double)luaL_optinteger(lua, first, 1);
    sandbox_charge_ahead(lua, count > 0 ? count / 2 : 0);
    return sandbox_call_original(lua);
}

static int bounded_concat(lua_State *lua)
{
    return by_range(lua, 3, 4);
}

static int bounded_range(lua_State *lua)
{
    return by_range(lua, 2, 3);
}

// Inserting or removing in the middle moves all that follows.
static int by_shift(lua_State *lua, int argument_count)
{
    if (lua_gettop(lua) == argument_count) {
        luaL_checktype(lua, 1, LUA_TTABLE);
        double count = (double)luaL_len(lua, 1) - (double)luaL_checkinteger(lua, 2);
        sandbox_charge_ahead(lua, count > 0 ? count / 2 : 0);
    }
    return sandbox_call_original(lua);
}

static int bounded_insert(lua_State *lua)
{
    return by_shift(lua, 3);
}

static int bounded_remove(lua_State *lua)
{
    lua_settop(lua, lua_isnoneornil(lua, 2) ? 1 : 2);
    return by_shift(lua, 2);
}

void sandbox_open_tables(lua_State *lua)
{
    lua_register(lua, "pairs", sorted_pairs);
    lua_register(lua, "next", sorted_next);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, true);
    lua_pushcfunction(lua, stable_sort);
    lua_setfield(lua, -2, "sort");
    sandbox_wrap(lua, "concat", bounded_concat);
    sandbox_wrap(lua, "insert", bounded_insert);
    sandbox_wrap(lua, "move", bounded_range);
    sandbox_wrap(lua, "remove", bounded_remove);
    sandbox_wrap(lua, "unpack", bounded_range);
    lua_pop(lua, 1);
}
