// What scripts show to players, and read of their steering.

#pragma once

#include "world/script/runtime.h"

int world_show(lua_State *lua);

// Methods of an actor.
int api_show(lua_State *lua, World *world, Slot slot);
int api_set_label(lua_State *lua, World *world, Slot slot);
int api_steer(lua_State *lua, World *world, Slot slot);
