// One Lua state in which scripts repeat exactly and cannot hang or exhaust the server.
//
// A script file is a *module*: it runs once, returns a table, and is then frozen along with all
// that it can reach. So whatever changes lives in the kept tables (kept.h), which can be saved.
//
// Outside runtime_call() no limit applies, so C code can push values without fear of an error.

#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "scene/scene.h"
#include "world/state/core.h"

enum {
    // Between calls, scripts are made to give back memory at once when they hold more than this.
    SCRIPT_BYTES_BETWEEN_CALLS = 2 * LIMIT_SCRIPT_BYTES
};

typedef struct Runtime Runtime;
typedef struct Module Module;

typedef struct ScriptFault {
    Place place;
    Error cause;
    bool is_runaway; // the call passed a limit of time or memory, through its own doing
} ScriptFault;

// With a null world it can only load modules and look at them.
Runtime *runtime_create(World *world);
void runtime_destroy(Runtime *runtime);

lua_State *runtime_lua(const Runtime *runtime);
Runtime *runtime_of(lua_State *lua);

// The file's module, which belongs to the runtime; null if it does not load. It is loaded only the
// first time. A world's runtime has loaded its scene's scripts and orders from the start.
const Module *runtime_load(Runtime *runtime, const SceneFile *file, ScriptFault *fault);

// Pushes one field of the module's table, and returns its type.
int module_push_field(const Module *module, const char *name);
// Pushes the table. It is frozen: read it with lua_getfield() and sandbox_push_keys().
void module_push(const Module *module);

// As lua_call(), for one of the module's functions, within the limits, and with math.random drawing
// from `random`, which must not move meanwhile. On a fault nothing is left on the stack.
bool runtime_call(const Module *module, int argument_count, int result_count, Random *random,
                  ScriptFault *fault);

// The bytes that scripts hold. Garbage is collected first if there seem to be more than `enough`.
// While a call is running, part of them are its own, and so this gives 0.
size_t runtime_bytes_held(Runtime *runtime, size_t enough);

// "FILE:LINE: cause", in the error's message.
const char *script_fault_describe(const ScriptFault *fault, Error *error);

// Lua's strings are bytes. This copies one, with "?" for each byte that is not UTF-8.
void script_copy_as_utf8(char *destination, size_t capacity, const char *text);

// The rest is for C functions that scripts call. Each may raise a Lua error.

// Counts work that is done in C against the call's instructions.
void runtime_charge(lua_State *lua, double instructions);
// The same, for work that has not begun and whose size an argument gives. If it is far too much,
// the argument is refused with an ordinary error, and nothing is counted.
void runtime_charge_ahead(lua_State *lua, double instructions);
// Raises the error again if the call has passed a limit, so that pcall cannot swallow it.
void runtime_check_limits(lua_State *lua);
Random *runtime_random(lua_State *lua);

// Adds functions to the table on top of the stack. Those that touch the world must be added this
// way: it lifts the limits while they run, so that no error unwinds through the world's own code.
void runtime_add_world_functions(lua_State *lua, const luaL_Reg *functions);
// Adds one, with a number that it can read back as it runs.
void runtime_add_world_function(lua_State *lua, const char *name, lua_CFunction function,
                                int number);
int runtime_function_number(lua_State *lua);
World *runtime_world(lua_State *lua);
