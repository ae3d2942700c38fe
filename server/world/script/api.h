// What the `world` table (api_world.c) takes from the other api_*.c files.

#pragma once

#include "world/script/runtime.h"

enum {
    ACTION_INSTRUCTIONS = 50
};

void api_push_methods(lua_State *lua);
void api_push_storage(lua_State *lua);
// These add to the `world` table, which is on top of the stack.
void api_add_ground_functions(lua_State *lua);
void api_add_round_functions(lua_State *lua);

// An empty list that is good until the next call of this or of any script.
SlotList *api_scratch_list(lua_State *lua);
// Pushes a list of actors, less `except`, and only those with the tag if that argument is given.
int api_push_actors(lua_State *lua, const SlotList *slots, Slot except, int tag_argument);
// Does the action whose verb is at that argument, with its keys at the next.
int api_act(lua_State *lua, int verb_argument, Slot subject);
// Returns no results, or raises the error.
int api_done(lua_State *lua, bool succeeded, const Error *error);
