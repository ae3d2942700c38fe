// The script component: calls an actor's script for its steps, ticks, timers and events.

#pragma once

#include "world/script/kept.h"

#define NOT_PLAIN_MESSAGE                                                                          \
    "self can keep only plain data: no functions, and no tables as keys. A timer takes the name "  \
    "of a function"

// The world's one runtime. It is replaced whenever the scene loads.
Runtime *script_runtime(const World *world);
lua_State *script_lua(const World *world);

// kept_audit(), with the world's digest of what scripts keep.
bool script_audit_kept(World *world, KeptKind kind, Slot slot, uint32_t *line);

// Runs the function in the `calls` of the actor's script, if there is one. A call comes here by
// itself, unless a system's `take_call` hook takes it.
void script_hear_call(World *world, const Call *call);

// What a player does that every script hears of, in its `on` table.
typedef enum Deed {
    DEED_BARK,
    DEED_PRESS,
    DEED_CHOOSE,
    DEED_CHAT,
    DEED_COUNT,
} Deed;

extern const char *const DEED_NAMES[DEED_COUNT];

// The arguments follow the herder, and must not be in the heap.
void script_announce(World *world, Deed deed, ActorId herder, const Value *arguments,
                     uint32_t argument_count);
// Whether any of the scene's scripts has a `use` or a `calls.use`.
bool scripts_hear_use(World *world);

// The names that the world calls a script's functions by, in turn, then null.
const char *script_handler_name(uint32_t index);

// The methods of an actor that concern its script.
int script_after(lua_State *lua, World *world, Slot slot);
int script_every(lua_State *lua, World *world, Slot slot);
int script_cancel(lua_State *lua, World *world, Slot slot);
int script_call(lua_State *lua, World *world, Slot slot);

// These hold scripts to the memory that they share, by switching off those that keep the most.
// One is for once a second: it judges by contents alone, so it picks the same tick in every run.
void scripts_review_memory(World *world);
// The other is for after each call, for what grows too fast to wait for that.
void scripts_check_memory(World *world);
