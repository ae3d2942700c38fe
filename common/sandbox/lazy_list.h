// A list that C gives to a script, whose entries become Lua values only as the script reads them.
//
// Most scripts look at few entries of a long list. Whatever needs the whole of it, such as a write,
// `pairs` or a save, first turns it into a plain table, so a script cannot tell the difference.

#pragma once

#include "sandbox/sandbox.h"

// Pushes the value that an item stands for.
typedef void LazyMaker(lua_State *lua, const void *item);

// Pushes a list, and returns its items for the caller to fill in. They belong to Lua.
void *lazy_list_push(lua_State *lua, uint32_t count, size_t item_size, LazyMaker *make);

// Turns the value into a plain table, if it is such a list.
void lazy_list_fill(lua_State *lua, int index);
