// Loads script files, and keeps them from holding state.
//
// A table is frozen in place: its contents move to a hidden table that its metatable reads through
// to. Scripts have no setmetatable, so a table with a metatable is frozen, or a lazy list. A file's
// own local variables cannot be frozen, so they are compared after each call.

#include "world/script/internal.h"

#include "base/memory.h"
#include "sandbox/library.h"
#include "scene/files.h"
#include "source/typography.h"

static int refuse_write(lua_State *lua)
{
    lua_pushglobaltable(lua);
    if (lua_rawequal(lua, 1, -1)) {
        return luaL_error(lua, "globals are read-only: make \"%s\" local, or keep it on self",
                          lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?");
    }
    return luaL_error(
        lua, "a table that was made as the file loaded is read-only; keep what changes on self");
}

static int frozen_length(lua_State *lua)
{
    sandbox_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

// Pops a value onto the end of the list of those still to be frozen.
static void enqueue(lua_State *lua, int queue)
{
    if (lua_istable(lua, -1) || (lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1))) {
        lua_rawseti(lua, queue, (lua_Integer)lua_rawlen(lua, queue) + 1);
    } else {
        lua_pop(lua, 1);
    }
}

// With a number of 0 it takes the next.
static void freeze_table(lua_State *lua, int queue, lua_Integer number)
{
    int table = lua_gettop(lua);
    if (lua_getmetatable(lua, table)) {
        return;
    }
    lua_Integer count = sandbox_push_keys(lua, table);
    int keys = lua_gettop(lua);
    lua_newtable(lua);
    int contents = lua_gettop(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        lua_pushvalue(lua, -1);
        enqueue(lua, queue);
        lua_rawset(lua, contents);

        lua_rawgeti(lua, keys, i);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }

    lua_getfield(lua, LUA_REGISTRYINDEX, CONSTANTS_KEY);
    number = number != 0 ? number : (lua_Integer)lua_rawlen(lua, -1) + 1;
    lua_pushvalue(lua, table);
    lua_rawseti(lua, -2, number);

    lua_createtable(lua, 1, 3);
    lua_pushinteger(lua, number);
    lua_rawseti(lua, -2, 1);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, -2, "__newindex");
    lua_pushcfunction(lua, frozen_length);
    lua_setfield(lua, -2, "__len");
    lua_setmetatable(lua, table);
}

static void note_upvalues(lua_State *lua, int queue, int seen, Module *module)
{
    int function = lua_gettop(lua);
    for (int index = 1; lua_upvalueid(lua, function, index); index++) {
        const void *variable = lua_upvalueid(lua, function, index);
        bool is_new = lua_rawgetp(lua, seen, variable) == LUA_TNIL;
        lua_pop(lua, 1);
        if (!is_new) {
            continue;
        }
        lua_pushboolean(lua, true);
        lua_rawsetp(lua, seen, variable);

        Upvalue upvalue = {.index = index};
        lua_pushvalue(lua, function);
        upvalue.function = luaL_ref(lua, LUA_REGISTRYINDEX);
        lua_getupvalue(lua, function, index);
        lua_pushvalue(lua, -1);
        upvalue.value = luaL_ref(lua, LUA_REGISTRYINDEX);
        ARRAY_PUSH(&module->upvalues, upvalue);
        enqueue(lua, queue);
    }
}

void module_freeze(lua_State *lua, Module *module)
{
    int root = lua_gettop(lua);
    int queue = root + 1;
    int seen = root + 2;
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, root);
    enqueue(lua, queue);
    for (lua_Integer next = 1; lua_rawgeti(lua, queue, next) != LUA_TNIL; next++) {
        if (lua_istable(lua, -1)) {
            freeze_table(lua, queue, 0);
        } else if (module) {
            note_upvalues(lua, queue, seen, module);
        }
        lua_settop(lua, seen);
    }
    lua_settop(lua, root);
}

void module_freeze_late(lua_State *lua, lua_Integer number)
{
    int table = lua_gettop(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, table);
    freeze_table(lua, table + 1, number);
    lua_settop(lua, table);
}

static int run_file(lua_State *lua)
{
    Module *module = lua_touserdata(lua, 1);
    sandbox_compile(lua, "", module->file->bytes);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1)) {
        return luaL_error(lua,
                          "a script must end by returning a table of functions: return { ... }");
    }
    module_freeze(lua, module);
    return 1;
}

static void load_module(Runtime *runtime, Module *module)
{
    lua_State *lua = runtime->sandbox.lua;
    lua_pushcfunction(lua, run_file);
    lua_pushlightuserdata(lua, module);
    ScriptFault *fault = &module->fault;
    runtime->is_loading = true;
    if (runtime_protected_call(runtime, module->file, 1, 1, NULL, fault)) {
        module->table = luaL_ref(lua, LUA_REGISTRYINDEX);
    } else if (strstr(fault->cause.message, " near ")) {
        Error syntax = fault->cause;
        error_set(&fault->cause, "%s%s", syntax.message,
                  typography_advice(file_line(module->file, fault->place.line)));
    }
    runtime->is_loading = false;
}

// A built-in script stays as the world began with it.
static const SceneFile *latest_version(const World *world, const SceneFile *file)
{
    const Scene *edited = world && !file_is_built_in(file) ? world->edited_scripts : NULL;
    for (uint32_t i = 0; edited && i < edited->file_count; i++) {
        if (strcmp(edited->files[i]->path, file->path) == 0) {
            return edited->files[i];
        }
    }
    return file;
}

const Module *runtime_load(Runtime *runtime, const SceneFile *file, ScriptFault *fault)
{
    uint32_t index = int_map_get(&runtime->by_file, (uintptr_t)file);
    if (index == INT_MAP_ABSENT) {
        Module *module = MEMORY_NEW(Module);
        *module = (Module){
            .runtime = runtime, .file = latest_version(runtime->world, file), .table = LUA_NOREF};
        index = runtime->modules.count;
        ARRAY_PUSH(&runtime->modules, module);
        int_map_set(&runtime->by_file, (uintptr_t)file, index);
        load_module(runtime, module);
    }
    const Module *module = runtime->modules.items[index];
    if (module->table == LUA_NOREF) {
        *fault = module->fault;
        return NULL;
    }
    return module;
}

void runtime_destroy(Runtime *runtime)
{
    if (!runtime) {
        return;
    }
    sandbox_close(&runtime->sandbox);
    for (uint32_t i = 0; i < runtime->modules.count; i++) {
        ARRAY_FREE(&runtime->modules.items[i]->upvalues);
        free(runtime->modules.items[i]);
    }
    ARRAY_FREE(&runtime->modules);
    int_map_free(&runtime->by_file);
    ARRAY_FREE(&runtime->packed);
    arena_free(&runtime->answer);
    free(runtime);
}

void module_push(const Module *module)
{
    lua_rawgeti(module->runtime->sandbox.lua, LUA_REGISTRYINDEX, module->table);
}

int module_push_field(const Module *module, const char *name)
{
    lua_State *lua = module->runtime->sandbox.lua;
    module_push(module);
    int type = lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
    return type;
}

// Of the two values on top of the stack. Unlike ==, it tells 1 from 1.0, and takes NaN for itself.
static bool are_identical(lua_State *lua)
{
    if (lua_isinteger(lua, -1) != lua_isinteger(lua, -2)) {
        return false;
    }
    return lua_rawequal(lua, -1, -2) || (!lua_rawequal(lua, -1, -1) && !lua_rawequal(lua, -2, -2));
}

// Puts back any that changed, since other actors run the same module. Returns the name of one.
static const char *restore_upvalues(const Module *module)
{
    lua_State *lua = module->runtime->sandbox.lua;
    const char *changed = NULL;
    for (uint32_t i = 0; i < module->upvalues.count; i++) {
        Upvalue upvalue = module->upvalues.items[i];
        int function = lua_gettop(lua) + 1;
        lua_rawgeti(lua, LUA_REGISTRYINDEX, upvalue.function);
        lua_getupvalue(lua, function, upvalue.index);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, upvalue.value);
        if (!are_identical(lua)) {
            changed = lua_setupvalue(lua, function, upvalue.index);
        }
        lua_settop(lua, function - 1);
    }
    return changed;
}

bool runtime_call(const Module *module, int argument_count, int result_count, Random *random,
                  ScriptFault *fault)
{
    lua_State *lua = module->runtime->sandbox.lua;
    int below = lua_gettop(lua) - argument_count - 1;
    lua_pushvalue(lua, below + 1);
    lua_insert(lua, below + 1);
    bool succeeded = runtime_protected_call(module->runtime, module->file, argument_count,
                                            result_count, random, fault);
    const char *changed = restore_upvalues(module);
    if (succeeded && changed) {
        lua_Debug function;
        lua_pushvalue(lua, below + 1);
        lua_getinfo(lua, ">S", &function);
        *fault = (ScriptFault){.place = {module->file->path, (uint32_t)function.linedefined, 1}};
        succeeded = error_set(&fault->cause,
                              "this function changed \"%s\", a variable of the whole file; "
                              "keep what changes on self",
                              changed);
        lua_settop(lua, below + 1);
    }
    lua_remove(lua, below + 1);
    return succeeded;
}
