// The sandbox in which a world's scripts run.
//
// A script file is a *module*: it runs once, returns a table, and is then frozen along with all
// that it can reach. So whatever changes lives in the kept tables (kept.h), which can be saved.

#pragma once

#include "sandbox/sandbox.h"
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

// Adds functions to the table on top of the stack. Those that touch the world must be added this
// way: it lifts the limits while they run, so that no error unwinds through the world's own code.
void runtime_add_world_functions(lua_State *lua, const luaL_Reg *functions);
// Adds one, with a number that it can read back as it runs.
void runtime_add_world_function(lua_State *lua, const char *name, lua_CFunction function,
                                int number);
int runtime_function_number(lua_State *lua);
World *runtime_world(lua_State *lua);
