#include "world/script/values.h"

#include "base/text.h"
#include "sandbox/library.h"
#include "world/script/handles.h"

static const double LARGEST_EXACT_INTEGER = 0x1p53;
static const double LARGEST_QUANTITY = 1e9;

enum {
    NODE_INSTRUCTIONS = 10
};

void value_push(lua_State *lua, Value value)
{
    if (value.type == VALUE_TEXT) {
        lua_pushstring(lua, value.text);
    } else if (value.type == VALUE_BOOLEAN) {
        lua_pushboolean(lua, value.boolean);
    } else if (value.number == floor(value.number) && fabs(value.number) <= LARGEST_EXACT_INTEGER) {
        lua_pushinteger(lua, (lua_Integer)value.number);
    } else {
        lua_pushnumber(lua, value.number);
    }
}

static const char *check_text(lua_State *lua, int index, size_t longest)
{
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);
    if (size > longest || strlen(text) != size || !text_is_utf8(text, size)) {
        luaL_error(lua, "this text must be at most %d bytes of UTF-8", (int)longest);
    }
    return text;
}

Value value_check(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TSTRING) {
        return value_text(check_text(lua, index, LIMIT_TEXT_BYTES));
    }
    if (lua_isboolean(lua, index)) {
        return value_boolean(lua_toboolean(lua, index));
    }
    if (handle_id(lua, index) != NO_ACTOR) {
        return value_number((double)handle_id(lua, index));
    }
    if (lua_type(lua, index) != LUA_TNUMBER || !isfinite(lua_tonumber(lua, index))) {
        luaL_error(lua, "expected a finite number, true, false or text, not %s",
                   sandbox_push_text(lua, index));
    }
    return value_number(lua_tonumber(lua, index));
}

const char *value_check_name(lua_State *lua, int argument)
{
    luaL_checktype(lua, argument, LUA_TSTRING);
    luaL_argcheck(lua, lua_rawlen(lua, argument) > 0, argument, "a name cannot be empty");
    return check_text(lua, argument, LIMIT_NAME_BYTES);
}

float value_check_float(lua_State *lua, int argument)
{
    double number = luaL_checknumber(lua, argument);
    luaL_argcheck(lua, fabs(number) <= LARGEST_QUANTITY, argument,
                  "it is too large, or not a number");
    return (float)number;
}

static const Node *scalar_node(lua_State *lua, int index, Arena *arena)
{
    Value value = value_check(lua, index);
    const char *text = value.type == VALUE_TEXT      ? arena_copy_text(arena, value.text)
                       : value.type == VALUE_BOOLEAN ? (value.boolean ? "true" : "false")
                                                     : arena_format(arena, "%.17g", value.number);
    return node_scalar(arena, (Place){0}, text, value.type == VALUE_TEXT);
}

static const Node *convert(lua_State *lua, int index, Arena *arena, int depth)
{
    sandbox_charge(lua, NODE_INSTRUCTIONS);
    if (!lua_istable(lua, index)) {
        return scalar_node(lua, index, arena);
    }
    if (depth >= LIMIT_NESTING) {
        luaL_error(lua, "these tables nest more than %d deep", LIMIT_NESTING);
    }
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    uint32_t count = (uint32_t)sandbox_push_keys(lua, index);
    int key_list = lua_gettop(lua);
    sandbox_charge(lua, count);
    Node *node = ARENA_NEW(arena, Node, 1);
    const Node **keys = ARENA_NEW(arena, const Node *, count);
    const Node **items = ARENA_NEW(arena, const Node *, count);
    for (uint32_t i = 0; i < count; i++) {
        NodeType type = lua_rawgeti(lua, key_list, i + 1) == LUA_TSTRING ? NODE_MAP : NODE_LIST;
        if ((i > 0 && type != node->type) ||
            (type == NODE_LIST && lua_tointeger(lua, -1) != i + 1)) {
            luaL_error(lua, "a table here must be either a list or all named keys");
        }
        node->type = type;
        keys[i] = type == NODE_MAP ? scalar_node(lua, -1, arena) : NULL;
        lua_gettable(lua, index);
        items[i] = convert(lua, key_list + 1, arena, depth + 1);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    node->count = count;
    node->items = items;
    node->keys = node->type == NODE_MAP ? keys : NULL;
    return node;
}

const Node *value_check_node(lua_State *lua, int index)
{
    luaL_checktype(lua, index, LUA_TTABLE);
    Arena *arena = &runtime_world(lua)->scratch;
    const Node *node = convert(lua, lua_absindex(lua, index), arena, 0);
    luaL_argcheck(lua, node->type != NODE_LIST, index, "expected named keys, not a list");
    return node->type == NODE_MAP ? node : node_map(arena, (Place){0}, NULL, NULL, 0);
}
