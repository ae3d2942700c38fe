// One instruction can compare two strings or read one as a number, and Lua has no hook for either.
// So while a long string is at hand, every instruction is charged as if it did.
//
// Only named variables are looked at. A function's other registers hold leftovers that depend on
// when garbage was last collected, and a charge must be the same in every run.

#include "world/script/long_strings.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    COMPARED_AN_INSTRUCTION = 8192,
    // Lua compares the stretches between zero bytes one by one, and reads digits one by one.
    STEPS_AN_INSTRUCTION = 32,
};

double long_string_surcharge(size_t size)
{
    return floor((double)size / COMPARED_AN_INSTRUCTION);
}

// How far Lua would get in reading it as a number.
static size_t numeral_size(const char *text)
{
    static const char SPACES[] = " \t\n\v\f\r";
    const char *at = text + strspn(text, SPACES);
    at += *at == '-' || *at == '+';
    bool is_hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    at += strspn(at, is_hexadecimal ? "0123456789.xXabcdefABCDEF" : "0123456789.");
    return (size_t)(at - text) + strspn(at, SPACES);
}

static double pop_surcharge(lua_State *lua)
{
    size_t size = lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0, steps = 0;
    if (size > LONG_STRING_BYTES) {
        const char *text = lua_tostring(lua, -1);
        steps = numeral_size(text);
        steps = steps > size / 2 ? steps : 0;
        for (size_t i = strlen(text); i < size; i++) {
            steps += text[i] == '\0';
        }
    }
    lua_pop(lua, 1);
    return long_string_surcharge(size) + floor((double)steps / STEPS_AN_INSTRUCTION);
}

double long_strings_surcharge_in(lua_State *lua, lua_Debug *frame)
{
    double worst = 0;
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, frame, i)); i++) {
        if (strcmp(name, "(temporary)") == 0) {
            lua_pop(lua, 1);
            break;
        }
        worst = fmax(worst, pop_surcharge(lua));
    }
    lua_getinfo(lua, "f", frame);
    for (int i = 1; lua_getupvalue(lua, -1, i); i++) {
        worst = fmax(worst, pop_surcharge(lua));
    }
    lua_pop(lua, 1);
    return worst;
}
