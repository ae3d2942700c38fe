// Actors as Lua values. A handle holds only an id, so it is safe to keep after its actor has gone,
// and two for one actor are equal. Its fields are the actor's kept data, and then its methods.

#pragma once

#include "world/script/runtime.h"

// Pops the table of methods.
void handles_open(lua_State *lua);

// Pushes nil for NO_ACTOR.
void handle_push(lua_State *lua, ActorId id);
// NO_ACTOR if the value is not a handle.
ActorId handle_id(lua_State *lua, int index);
// The argument's slot, or NO_SLOT if its actor has gone. It raises an error for any other value.
Slot handle_check(lua_State *lua, int argument);

// Pushes the table of its actor's kept data, or an empty one.
void handle_push_data(lua_State *lua, int index);

// An actor can have one table of each. These numbers go into saves.
typedef enum KeptKind {
    KEPT_SELF,
    KEPT_TIMERS,
    KEPT_ORDER,
} KeptKind;

// Pushes the table, which is made if there is none.
void kept_push(lua_State *lua, KeptKind kind, Slot slot);
// Pushes it and returns true, or pushes nothing.
bool kept_push_existing(lua_State *lua, KeptKind kind, Slot slot);
// Whoever made one drops it before its actor is freed.
void kept_drop(lua_State *lua, KeptKind kind, Slot slot);
