// Converts between Lua's values and the world's.

#pragma once

#include "world/script/runtime.h"

// A whole number arrives as an integer.
void value_push(lua_State *lua, Value value);

// The rest raise an error for what does not fit.

// Its text is valid while the Lua value is. An actor gives its id.
Value value_check(lua_State *lua, int index);
const char *value_check_name(lua_State *lua, int argument);
// A finite number, no larger than any length or time that the world can use.
float value_check_float(lua_State *lua, int argument);

// A table as the keys of a scene would give it, in the world's scratch arena.
const Node *value_check_node(lua_State *lua, int index);
