// The C library's transcendental functions differ in the last bit between processors, so scripts
// get the world's own. Random numbers come from the world's seed.

#include <lualib.h>

#include "geometry/trig.h"
#include "sandbox/library.h"

static const double LN_2 = 0.693147180559945309417;

enum {
    SERIES_TERMS = 20
};

static double exponential(double x)
{
    if (!(fabs(x) < 800)) {
        return x < 0 ? 0 : x * HUGE_VAL;
    }
    double twos = floor(x / LN_2 + 0.5);
    double rest = x - twos * LN_2;
    double sum = 1;
    for (int n = SERIES_TERMS; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)twos);
}

// From the series of the inverse hyperbolic tangent, on a mantissa near 1.
static double logarithm(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -HUGE_VAL : x > 0 ? x : NAN;
    }
    int twos;
    double mantissa = frexp(x, &twos);
    if (mantissa < 0.7) {
        mantissa *= 2;
        twos--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 2 * SERIES_TERMS - 1; n > 0; n -= 2) {
        sum = 1.0 / n + sum * ratio * ratio;
    }
    return twos * LN_2 + 2 * ratio * sum;
}

static int give(lua_State *lua, double result)
{
    lua_pushnumber(lua, result);
    return 1;
}

static int math_sin(lua_State *lua)
{
    return give(lua, trig_sin(luaL_checknumber(lua, 1)));
}

static int math_cos(lua_State *lua)
{
    return give(lua, trig_cos(luaL_checknumber(lua, 1)));
}

static int math_tan(lua_State *lua)
{
    double angle = luaL_checknumber(lua, 1);
    return give(lua, trig_sin(angle) / trig_cos(angle));
}

static int math_asin(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    return give(lua, trig_atan2(x, sqrt((1 - x) * (1 + x))));
}

static int math_acos(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    return give(lua, trig_atan2(sqrt((1 - x) * (1 + x)), x));
}

static int math_atan(lua_State *lua)
{
    double y = luaL_checknumber(lua, 1);
    return give(lua, trig_atan2(y, luaL_optnumber(lua, 2, 1)));
}

static int math_exp(lua_State *lua)
{
    return give(lua, exponential(luaL_checknumber(lua, 1)));
}

static int math_log(lua_State *lua)
{
    double natural = logarithm(luaL_checknumber(lua, 1));
    return give(lua,
                lua_isnoneornil(lua, 2) ? natural : natural / logarithm(luaL_checknumber(lua, 2)));
}

static int math_random(lua_State *lua)
{
    uint64_t bits = random_next(sandbox_random(lua));
    if (lua_gettop(lua) == 0) {
        return give(lua, (double)(bits >> 11) * 0x1p-53);
    }
    int last = lua_gettop(lua) > 1 ? 2 : 1;
    lua_Integer low = last == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, last);
    luaL_argcheck(lua, low <= high, last, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    uint64_t drawn = (uint64_t)low + (span ? bits % span : bits);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

void sandbox_open_math(lua_State *lua)
{
    static const luaL_Reg REPLACED[] = {
        {"sin", math_sin},       {"cos", math_cos},   {"tan", math_tan}, {"asin", math_asin},
        {"acos", math_acos},     {"atan", math_atan}, {"exp", math_exp}, {"log", math_log},
        {"random", math_random}, {NULL, NULL}};
    // All but the first are there only if Lua was built to accept 5.3's names.
    static const char *const REMOVED[] = {"randomseed", "pow",   "cosh",  "sinh", "tanh",
                                          "log10",      "frexp", "ldexp", NULL};
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
    luaL_setfuncs(lua, REPLACED, 0);
    for (const char *const *name = REMOVED; *name; name++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *name);
    }
    lua_pop(lua, 1);
}
