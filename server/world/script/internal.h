// What the files of the runtime share.

#pragma once

#include "base/int_map.h"
#include "world/script/runtime.h"

typedef struct Upvalue {
    int function, value; // registry references
    int index;
} Upvalue;

struct Module {
    Runtime *runtime;
    const SceneFile *file;
    int table; // a registry reference; LUA_NOREF if it did not load
    ScriptFault fault;
    ARRAY(Upvalue) upvalues;
};

struct Runtime {
    Sandbox sandbox; // first, so that each can be cast to the other
    World *world;
    ARRAY(Module *) modules;
    IntMap by_file;
    bool is_loading;

    bool has_storage_turn; // the outermost call has used storage
    Bytes packed;          // the last value that it gave
    Arena answer;          // and the last that it got
};

// Registry keys.
#define CONSTANTS_KEY "constants" // every frozen table, in an order that depends only on the scene
#define KEPT_KEY "kept"

// With no libraries in it yet.
Runtime *runtime_create_bare(World *world);
// Calls within the limits, and makes a fault of any error.
bool runtime_protected_call(Runtime *runtime, const SceneFile *file, int argument_count,
                            int result_count, Random *random, ScriptFault *fault);

// Freezes the value on top of the stack and all that it reaches, noting its functions' upvalues if
// a module is given. It may raise an error.
void module_freeze(lua_State *lua, Module *module);

// Saves refer to constants by number, so a library table that a later release adds must not move
// the rest. It gets a number below zero.
enum {
    CONSTANT_STORAGE = -1
};

// For such a table, which holds only C functions.
void module_freeze_late(lua_State *lua, lua_Integer number);
