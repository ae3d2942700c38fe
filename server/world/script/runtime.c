// Joins a sandbox to a world: calls into scripts, and the functions by which they call back.

#include "base/memory.h"
#include "world/script/handles.h"
#include "world/script/internal.h"
#include "world/state/symbols.h"

enum {
    // So a call finds room for LIMIT_SCRIPT_BYTES of its own, whatever others keep.
    MOST_BYTES_IN_A_CALL = SCRIPT_BYTES_BETWEEN_CALLS + LIMIT_SCRIPT_BYTES,
    STACK_ROOM = 64,
};

lua_State *runtime_lua(const Runtime *runtime)
{
    return runtime->sandbox.lua;
}

Runtime *runtime_of(lua_State *lua)
{
    return (Runtime *)sandbox_of(lua);
}

size_t runtime_bytes_held(Runtime *runtime, size_t enough)
{
    if (runtime->sandbox.depth > 0) {
        return 0;
    }
    if (runtime->sandbox.used_bytes > enough) {
        lua_gc(runtime->sandbox.lua, LUA_GCCOLLECT);
    }
    return runtime->sandbox.used_bytes;
}

static void end_storage_turn(Runtime *runtime)
{
    if (runtime->has_storage_turn && runtime->sandbox.depth == 0) {
        const StoragePort *port = &runtime->world->options.storage;
        runtime->has_storage_turn = false;
        port->end_turn(port->context);
    }
}

bool runtime_protected_call(Runtime *runtime, const SceneFile *file, int argument_count,
                            int result_count, Random *random, ScriptFault *fault)
{
    Sandbox *sandbox = &runtime->sandbox;
    size_t outer_bytes = sandbox->most_bytes;
    sandbox->most_bytes = runtime->is_loading ? LIMIT_SCRIPT_BYTES : MOST_BYTES_IN_A_CALL;
    SandboxFault found;
    bool succeeded =
        sandbox_call(sandbox, file->bytes, argument_count, result_count, random, &found);
    sandbox->most_bytes = outer_bytes;
    end_storage_turn(runtime);
    if (!succeeded) {
        *fault = (ScriptFault){{file->path, found.line, 1}, found.cause, found.is_runaway};
    }
    return succeeded;
}

const char *script_fault_describe(const ScriptFault *fault, Error *error)
{
    error_set(error, "%s:%u: %s", fault->place.file, fault->place.line, fault->cause.message);
    return error->message;
}

World *runtime_world(lua_State *lua)
{
    return runtime_of(lua)->world;
}

static void check_names(lua_State *lua, const World *world, uint32_t count_before)
{
    if (symbol_count(world) > count_before && symbols_are_too_many(world)) {
        luaL_error(lua, "a world can have at most %d different names and tags in use at once",
                   MOST_SYMBOLS);
    }
}

static int call_world_function(lua_State *lua)
{
    Runtime *runtime = runtime_of(lua);
    if (runtime->is_loading || !runtime->world) {
        return luaL_error(
            lua, "the world can be used only inside a script's functions, not as its file loads");
    }
    luaL_checkstack(lua, STACK_ROOM, "scripts set each other off too deeply");
    uint64_t effort = runtime->world->effort;
    uint32_t name_count = symbol_count(runtime->world);
    runtime->sandbox.is_limited = false;
    int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    runtime->sandbox.budget.instructions -= (double)(runtime->world->effort - effort);
    runtime->world->effort = effort;
    sandbox_check_limits(lua);
    check_names(lua, runtime->world, name_count);
    sandbox_check_memory(lua);
    return result_count;
}

void runtime_add_world_function(lua_State *lua, const char *name, lua_CFunction function,
                                int number)
{
    lua_pushcfunction(lua, function);
    lua_pushinteger(lua, number);
    lua_pushcclosure(lua, call_world_function, 2);
    lua_setfield(lua, -2, name);
}

int runtime_function_number(lua_State *lua)
{
    return (int)lua_tointeger(lua, lua_upvalueindex(2));
}

void runtime_add_world_functions(lua_State *lua, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        runtime_add_world_function(lua, functions->name, functions->func, 0);
    }
}

Runtime *runtime_create_bare(World *world)
{
    Runtime *runtime = MEMORY_NEW(Runtime);
    runtime->world = world;
    sandbox_open(&runtime->sandbox);
    runtime->sandbox.push_actor_data = handle_push_data;
    lua_State *lua = runtime->sandbox.lua;

    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, CONSTANTS_KEY);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    return runtime;
}
