// Lua's standard library, less what reaches outside, and with what is not repeatable or not bounded
// replaced.

#pragma once

#include "sandbox/sandbox.h"

void sandbox_open_base(lua_State *lua);
void sandbox_open_math(lua_State *lua);
void sandbox_open_strings(lua_State *lua);
void sandbox_open_tables(lua_State *lua);

// Replaces a function of the table on top of the stack with one that has it as its first upvalue.
void sandbox_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
// From such a wrapper: calls the original with the same arguments, and returns its results.
int sandbox_call_original(lua_State *lua);

// Pushes the table that really holds a table's entries: itself, unless it is frozen.
void sandbox_push_contents(lua_State *lua, int index);

// Pushes a list of a table's keys and returns how many: false, true, numbers, text and actors, each
// in order. It raises an error for a key of any other type, which has no repeatable place.
lua_Integer sandbox_push_keys(lua_State *lua, int index);
// The same, but it leaves such keys out, and says whether there were any.
lua_Integer sandbox_push_plain_keys(lua_State *lua, int index, bool *had_others);

// Pushes a value as text, with no address in it.
const char *sandbox_push_text(lua_State *lua, int index);
// Joins the running function's arguments into one line of UTF-8, as `print` shows them.
void sandbox_spell_arguments(lua_State *lua, char *line, size_t capacity);
