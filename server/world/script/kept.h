// The tables in which scripts keep things between calls. They hold plain data: booleans, numbers,
// text, actors, and tables of those, which may be shared. They are hashed and saved with the world.

#pragma once

#include "world/script/runtime.h"

// An actor can have one table of each. These numbers go into saves.
typedef enum Keeper {
    KEEPER_SELF,
    KEEPER_TIMERS,
    KEEPER_ORDER,
} Keeper;

// Pushes the table, which is made if there is none.
void kept_push(lua_State *lua, Keeper keeper, Slot slot);
// Pushes it and returns true, or pushes nothing.
bool kept_push_existing(lua_State *lua, Keeper keeper, Slot slot);
// Whoever made one drops it before its actor is freed.
void kept_drop(lua_State *lua, Keeper keeper, Slot slot);

// False if it reaches a function, or a table used as a key. Such a value is saved as a stand-in
// that fails this test too, so a restored world reports it on the same tick. If a script wrote
// the function, `line` is set to where it begins.
bool kept_is_plain(lua_State *lua, Keeper keeper, Slot slot, uint32_t *line);

// All of them, as bytes that depend only on their contents; none if there are no tables.
void kept_save(lua_State *lua, Bytes *saved);
bool kept_restore(lua_State *lua, const Bytes *saved, Error *error);
