// What long strings add to the cost of a script's instructions.

#pragma once

#include <lua.h>

enum {
    LONG_STRING_BYTES = 512 // no shorter one adds anything
};

// Each gives how many more instructions each one counts for.

// For any string of this size.
double long_string_surcharge(size_t size);
// For the worst of those in the variables of the function that is running.
double long_strings_surcharge_in(lua_State *lua, lua_Debug *frame);
