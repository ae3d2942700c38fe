// Converts between Lua's values and stored ones.

#pragma once

#include "world/script/runtime.h"
#include "world/storage.h"

// Raises an error for what cannot be stored. The result borrows from the Lua value, or from
// `packed`, which is overwritten.
Datum datum_check(lua_State *lua, int index, Bytes *packed);
// Pushes a new copy. The bytes may be anything: it raises an error if they make no sense.
void datum_push(lua_State *lua, Datum datum);
