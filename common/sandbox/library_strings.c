// No hook runs inside a C function, so each of these is paid for before it starts.

#include <lualib.h>
#include <math.h>
#include <string.h>

#include "sandbox/library.h"

// A step of the pattern matcher, or a byte copied, is far cheaper than an instruction.
static const double STEPS_AN_INSTRUCTION = 100;

static double text_size(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING ? (double)lua_rawlen(lua, index) : 0;
}

static int by_size(lua_State *lua)
{
    sandbox_charge(lua, text_size(lua, 1) / 16);
    return sandbox_call_original(lua);
}

static int by_results(lua_State *lua)
{
    int count = sandbox_call_original(lua);
    sandbox_charge(lua, count);
    return count;
}

static int bounded_rep(lua_State *lua)
{
    double times = (double)luaL_checkinteger(lua, 2);
    if (times * (text_size(lua, 1) + text_size(lua, 3)) > LIMIT_SCRIPT_STRING_BYTES) {
        return luaL_error(lua, "a string can have at most %d bytes", LIMIT_SCRIPT_STRING_BYTES);
    }
    sandbox_charge_ahead(lua, times > 0 ? times / 16 : 0);
    return sandbox_call_original(lua);
}

// Where the item that starts at `at` ends: a character, an escape or a set.
static size_t item_end(const char *pattern, size_t size, size_t at)
{
    if (pattern[at] != '[') {
        return at + (pattern[at] == '%' ? 2 : 1);
    }
    at += pattern[at + 1] == '^' ? 2 : 1;
    do {
        at += at < size && pattern[at] == '%' ? 2 : 1;
    } while (at < size && pattern[at] != ']');
    return at + 1;
}

// The most steps that backtracking can take. The ways to share n characters among k repetitions
// number (n + k choose k), and each optional item doubles them.
static double worst_steps(double length, const char *pattern, size_t size, bool can_anchor)
{
    double ways = can_anchor && pattern[0] == '^' ? 1 : length + 1;
    int repetitions = ways > 1;
    for (size_t at = 0; at < size;) {
        bool scans = pattern[at] == '%' && pattern[at + 1] && strchr("b123456789", pattern[at + 1]);
        at = item_end(pattern, size, at);
        char mark = at < size ? pattern[at] : '\0';
        if (scans || mark == '*' || mark == '+' || mark == '-') {
            repetitions++;
            ways *= (length + repetitions) / repetitions;
        }
        ways *= mark == '?' ? 2 : 1;
    }
    return ways * (double)(size + 1);
}

static int match_within_bounds(lua_State *lua, bool is_plain, bool can_anchor)
{
    size_t length, size;
    luaL_checklstring(lua, 1, &length);
    const char *pattern = luaL_checklstring(lua, 2, &size);
    double steps = is_plain ? (double)length * (double)size
                            : worst_steps((double)length, pattern, size, can_anchor);
    if (steps / STEPS_AN_INSTRUCTION > LIMIT_SCRIPT_INSTRUCTIONS) {
        return luaL_error(lua,
                          "this pattern could take too long on text this long; split the work");
    }
    sandbox_charge_ahead(lua, (steps + (double)size) / STEPS_AN_INSTRUCTION);
    return sandbox_call_original(lua);
}

static int bounded_find(lua_State *lua)
{
    return match_within_bounds(lua, lua_toboolean(lua, 4), true);
}

static int bounded_match(lua_State *lua)
{
    return match_within_bounds(lua, false, true);
}

// An iterator that has found nothing more would search again at each call.
static int next_match(lua_State *lua)
{
    lua_settop(lua, 0);
    if (lua_isnil(lua, lua_upvalueindex(1))) {
        return 0;
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) == 0) {
        lua_pushnil(lua);
        lua_replace(lua, lua_upvalueindex(1));
    }
    return lua_gettop(lua);
}

static int bounded_gmatch(lua_State *lua)
{
    match_within_bounds(lua, false, false);
    lua_pushcclosure(lua, next_match, 1);
    return 1;
}

static int bounded_gsub(lua_State *lua)
{
    sandbox_charge_ahead(lua, text_size(lua, 1) * (text_size(lua, 3) + 4) / STEPS_AN_INSTRUCTION);
    return match_within_bounds(lua, false, true);
}

static int plain_format(lua_State *lua)
{
    size_t size;
    const char *format = luaL_checklstring(lua, 1, &size);
    for (size_t at = 0; at < size; at++) {
        if (format[at] == '%') {
            at += 1 + strspn(format + at + 1, "-+ #0123456789.");
            luaL_argcheck(lua, format[at] != 'p', 1, "%p would differ from run to run");
        }
    }
    sandbox_charge(lua, (double)size / 16 + 4 * lua_gettop(lua));
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i) || lua_isuserdata(lua, i)) {
            sandbox_push_text(lua, i);
            lua_replace(lua, i);
        }
    }
    return sandbox_call_original(lua);
}

void sandbox_open_strings(lua_State *lua)
{
    static const luaL_Reg WRAPPED[] = {{"byte", by_results},
                                       {"find", bounded_find},
                                       {"format", plain_format},
                                       {"gmatch", bounded_gmatch},
                                       {"gsub", bounded_gsub},
                                       {"lower", by_size},
                                       {"match", bounded_match},
                                       {"rep", bounded_rep},
                                       {"reverse", by_size},
                                       {"upper", by_size},
                                       {NULL, NULL}};
    static const char *const REMOVED[] = {"dump", "pack", "packsize", "unpack", NULL};

    // This is the very table that ("text"):find reaches.
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
    for (const luaL_Reg *function = WRAPPED; function->name; function++) {
        sandbox_wrap(lua, function->name, function->func);
    }
    for (const char *const *name = REMOVED; *name; name++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *name);
    }

    luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, true);
    sandbox_wrap(lua, "codepoint", by_size);
    sandbox_wrap(lua, "len", by_size);
    sandbox_wrap(lua, "offset", by_size);
    lua_pop(lua, 2);
}
