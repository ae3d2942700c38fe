// A constant is known by the way to it: its file; then the table that the file returns, or the name
// of a local; then keys. Each way is hashed, and two constants match if they have a way in common.

#include "world/script/constants.h"

#include "base/hash.h"
#include "sandbox/library.h"
#include "world/script/internal.h"

typedef struct Way {
    uint64_t hash;
    lua_Integer constant;
    bool is_first; // to that constant
} Way;

typedef struct Survey {
    lua_State *lua;
    ARRAY(Way) ways; // breadth first
    IntMap by_hash, seen;
} Survey;

// Pops a value.
static void add_way(Survey *survey, uint64_t hash)
{
    lua_State *lua = survey->lua;
    int value = lua_gettop(lua);
    if (lua_istable(lua, value) && lua_getmetatable(lua, value)) {
        // Locals of one file can have one name.
        while (int_map_get(&survey->by_hash, hash) != INT_MAP_ABSENT) {
            hash = hash_combine(hash, 1);
        }
        lua_rawgeti(lua, -1, 1);
        lua_Integer constant = lua_tointeger(lua, -1);
        bool is_first = int_map_get(&survey->seen, (uint64_t)constant) == INT_MAP_ABSENT;
        int_map_set(&survey->seen, (uint64_t)constant, 0);
        int_map_set(&survey->by_hash, hash, survey->ways.count);
        ARRAY_PUSH(&survey->ways, (Way){hash, constant, is_first});
    }
    lua_settop(lua, value - 1);
}

static void add_module(Survey *survey, const Module *module)
{
    lua_State *lua = survey->lua;
    uint64_t file = hash_text(module->file->path);
    module_push(module);
    add_way(survey, file);
    for (uint32_t i = 0; module->table != LUA_NOREF && i < module->upvalues.count; i++) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, module->upvalues.items[i].function);
        const char *name = lua_getupvalue(lua, -1, module->upvalues.items[i].index);
        add_way(survey, hash_combine(file, hash_text(name)));
        lua_pop(lua, 1);
    }
}

static void add_entries(Survey *survey, Way way)
{
    lua_State *lua = survey->lua;
    int top = lua_gettop(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, CONSTANTS_KEY);
    lua_rawgeti(lua, -1, way.constant);
    int table = lua_gettop(lua), keys = table + 1;
    lua_Integer count = sandbox_push_plain_keys(lua, table, &(bool){0});
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, keys, i);
        uint64_t hash = hash_combine(way.hash, (uint64_t)lua_type(lua, -1));
        hash = hash_combine(hash, hash_text(sandbox_push_text(lua, -1)));
        lua_settop(lua, keys + 1);
        lua_gettable(lua, table);
        add_way(survey, hash);
    }
    lua_settop(lua, top);
}

static Survey survey_constants(Runtime *runtime)
{
    Survey survey = {.lua = runtime->sandbox.lua};
    lua_pushglobaltable(survey.lua);
    add_way(&survey, 0);
    for (uint32_t i = 0; i < runtime->modules.count; i++) {
        add_module(&survey, runtime->modules.items[i]);
    }
    for (uint32_t i = 0; i < survey.ways.count; i++) {
        if (survey.ways.items[i].is_first) {
            add_entries(&survey, survey.ways.items[i]);
        }
    }
    return survey;
}

static void survey_free(Survey *survey)
{
    ARRAY_FREE(&survey->ways);
    int_map_free(&survey->by_hash);
    int_map_free(&survey->seen);
}

void constants_match(Runtime *old, Runtime *next, IntMap *numbers)
{
    Survey before = survey_constants(old), after = survey_constants(next);
    for (uint32_t i = 0; i < before.ways.count; i++) {
        Way way = before.ways.items[i];
        uint32_t match = int_map_get(&after.by_hash, way.hash);
        // One below zero is the library's, and keeps its number.
        if (match != INT_MAP_ABSENT && way.constant > 0 && after.ways.items[match].constant > 0 &&
            int_map_get(numbers, (uint64_t)way.constant) == INT_MAP_ABSENT) {
            int_map_set(numbers, (uint64_t)way.constant,
                        (uint32_t)after.ways.items[match].constant);
        }
    }
    survey_free(&before);
    survey_free(&after);
}
