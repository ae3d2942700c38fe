// The tables in which scripts keep things between calls. They hold plain data: booleans, numbers,
// text, actors, and tables of those, which may be shared. They are hashed and saved with the world.

#pragma once

#include "base/int_map.h"
#include "world/script/handles.h"

// Folds all that it reaches into the digest, and takes out each function, and each table used as a
// key. False if there was any. Such a value is saved as a stand-in that fails this test too, so a
// restored world reports it on the same tick. If a script wrote the function, `line` is set to
// where it begins.
bool kept_audit(lua_State *lua, KeptKind kind, Slot slot, uint64_t *digest, uint32_t *line);

// The fewest bytes that could hold what it reaches once restored, which depends only on the
// contents. What is in the table at the index `seen` is left out, and the rest is added to it.
size_t kept_size(lua_State *lua, KeptKind kind, Slot slot, int seen);
// The most that kept_size() can come to, for each byte that Lua holds.
double kept_most_size_a_byte(lua_State *lua);

// All of them, as bytes that depend only on their contents; none if there are no tables.
void kept_save(lua_State *lua, Bytes *saved);
// The same for a runtime with edited scripts, given constants_match(). A constant that it lacks
// becomes a plain copy.
void kept_save_for_edit(lua_State *lua, const IntMap *constants, Bytes *saved);
bool kept_restore(lua_State *lua, const Bytes *saved, Error *error);
