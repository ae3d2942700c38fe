// A packed value is a letter, and then what that needs. Numbers are little-endian.
//
//     F, T   false, true         S   a size in 2 bytes, and that much text
//     I      an integer in 8     {   keys and values in turn, in the order of the keys, up to }
//     D      a double in 8
//
// Databases hold this, so it must stay as it is.

#include "world/script/datum.h"

#include <math.h>

#include "sandbox/library.h"
#include "world/script/handles.h"

_Static_assert(LIMIT_STORAGE_VALUE_BYTES <= UINT16_MAX, "a text's size is packed in two bytes");

enum {
    SLOTS_A_LEVEL = 12, // of Lua's stack
    VALUE_INSTRUCTIONS = 4,
};

static void check_size(lua_State *lua, size_t size)
{
    if (size > LIMIT_STORAGE_VALUE_BYTES) {
        luaL_error(lua, "a stored value can have at most %d KiB", LIMIT_STORAGE_VALUE_BYTES >> 10);
    }
}

// Anything but a number or a text comes back as DATUM_PACKED, with no bytes yet.
static Datum check_simple(lua_State *lua, int index)
{
    if (lua_isinteger(lua, index)) {
        return (Datum){DATUM_INTEGER, .integer = lua_tointeger(lua, index)};
    }
    if (lua_type(lua, index) == LUA_TNUMBER) {
        if (!isfinite(lua_tonumber(lua, index))) {
            luaL_error(lua, "a stored number must be finite");
        }
        return (Datum){DATUM_FLOAT, .real = lua_tonumber(lua, index)};
    }
    if (lua_type(lua, index) == LUA_TSTRING) {
        check_size(lua, lua_rawlen(lua, index));
        return (Datum){DATUM_TEXT, (uint32_t)lua_rawlen(lua, index),
                       .bytes = lua_tostring(lua, index)};
    }
    if (handle_id(lua, index) != NO_ACTOR) {
        luaL_error(lua, "storage outlasts actors, so it keeps none; for a player, use identity()");
    }
    if (lua_isfunction(lua, index)) {
        luaL_error(lua, "storage keeps only plain data, and no functions");
    }
    return (Datum){.type = DATUM_PACKED};
}

static void pack(lua_State *lua, Bytes *packed, int depth);

static void pack_table(lua_State *lua, Bytes *packed, int depth)
{
    if (depth == LIMIT_NESTING) {
        luaL_error(lua, "stored tables can nest %d deep; does this one hold itself?",
                   LIMIT_NESTING);
    }
    luaL_checkstack(lua, SLOTS_A_LEVEL, NULL);
    int table = lua_gettop(lua);
    bool had_others;
    lua_Integer count = sandbox_push_plain_keys(lua, table, &had_others);
    if (had_others) {
        luaL_error(lua, "a stored table's keys must be text, numbers or booleans");
    }
    ARRAY_PUSH(packed, '{');
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, table + 1, i);
        pack(lua, packed, depth + 1);
        lua_gettable(lua, table);
        pack(lua, packed, depth + 1);
        lua_pop(lua, 1);
    }
    ARRAY_PUSH(packed, '}');
    lua_pop(lua, 1);
}

// The value on top of the stack.
static void pack(lua_State *lua, Bytes *packed, int depth)
{
    sandbox_charge(lua, VALUE_INSTRUCTIONS);
    Datum datum = check_simple(lua, -1);
    if (datum_is_number(datum)) {
        ARRAY_PUSH(packed, datum.type == DATUM_INTEGER ? 'I' : 'D');
        bytes_append(packed, &datum.integer, sizeof datum.integer);
    } else if (datum.type == DATUM_TEXT) {
        ARRAY_PUSH(packed, 'S');
        bytes_append(packed, &(uint16_t){(uint16_t)datum.size}, sizeof(uint16_t));
        bytes_append(packed, datum.bytes, datum.size);
    } else if (lua_isboolean(lua, -1)) {
        ARRAY_PUSH(packed, lua_toboolean(lua, -1) ? 'T' : 'F');
    } else {
        pack_table(lua, packed, depth);
    }
    check_size(lua, packed->count);
}

Datum datum_check(lua_State *lua, int index, Bytes *packed)
{
    if (lua_isnil(lua, index)) {
        return (Datum){.type = DATUM_NIL};
    }
    Datum datum = check_simple(lua, index);
    if (datum.type == DATUM_PACKED) {
        packed->count = 0;
        lua_pushvalue(lua, index);
        pack(lua, packed, 0);
        lua_pop(lua, 1);
        datum.size = packed->count;
        datum.bytes = (const char *)packed->items;
    }
    return datum;
}

typedef struct Reader {
    lua_State *lua;
    const char *at, *end;
} Reader;

static void require(const Reader *reader, bool holds)
{
    if (!holds) {
        luaL_error(reader->lua, "what storage has under this key is damaged");
    }
}

static const char *take(Reader *reader, size_t size)
{
    require(reader, size <= (size_t)(reader->end - reader->at));
    reader->at += size;
    return reader->at - size;
}

static void unpack(Reader *reader, int depth)
{
    lua_State *lua = reader->lua;
    sandbox_charge(lua, VALUE_INSTRUCTIONS);
    char letter = *take(reader, 1);
    if (letter == 'F' || letter == 'T') {
        lua_pushboolean(lua, letter == 'T');
    } else if (letter == 'I' || letter == 'D') {
        Datum number = {.type = letter == 'I' ? DATUM_INTEGER : DATUM_FLOAT};
        memcpy(&number.integer, take(reader, sizeof number.integer), sizeof number.integer);
        require(reader, letter == 'I' || isfinite(number.real));
        datum_push(lua, number);
    } else if (letter == 'S') {
        uint16_t size;
        memcpy(&size, take(reader, sizeof size), sizeof size);
        lua_pushlstring(lua, take(reader, size), size);
    } else {
        require(reader, letter == '{' && depth < LIMIT_NESTING);
        luaL_checkstack(lua, SLOTS_A_LEVEL, NULL);
        lua_newtable(lua);
        while (*take(reader, 1) != '}') {
            reader->at--;
            unpack(reader, depth + 1);
            require(reader, !lua_istable(lua, -1));
            unpack(reader, depth + 1);
            lua_rawset(lua, -3);
        }
    }
}

void datum_push(lua_State *lua, Datum datum)
{
    if (datum.type == DATUM_INTEGER) {
        lua_pushinteger(lua, datum.integer);
    } else if (datum.type == DATUM_FLOAT) {
        lua_pushnumber(lua, datum.real);
    } else if (datum.type == DATUM_TEXT) {
        lua_pushlstring(lua, datum.bytes, datum.size);
    } else if (datum.type == DATUM_PACKED) {
        Reader reader = {lua, datum.bytes, datum.bytes + datum.size};
        unpack(&reader, 0);
        require(&reader, reader.at == reader.end);
    } else {
        lua_pushnil(lua);
    }
}
