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

// What one call has left.
typedef struct Budget {
    double instructions, allocated_bytes;
    double surcharge;  // on each instruction, for the longest string that the call has made
    uint32_t refusals; // allocations that did not fit
    bool lacked_room;  // the last of those was no mere string that is too long
    int line;          // where it was last seen
    Random *random;
} Budget;

struct Runtime {
    lua_State *lua;
    World *world;
    ARRAY(Module *) modules;
    IntMap by_file;
    size_t used_bytes;
    bool is_limited, is_loading;
    size_t longest_string_bytes; // that it has ever held
    Budget budget;
    uint32_t depth;    // of calls within calls
    uint32_t runaways; // that the outermost call has set off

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
