// The `storage` table. It checks what a script asks, and passes that on through the world's port.

#include "world/script/api.h"
#include "world/script/datum.h"
#include "world/script/internal.h"

enum {
    ASK_INSTRUCTIONS = 100,
    ROW_INSTRUCTIONS = 100,
    BYTES_AN_INSTRUCTION = 4, // a recording holds every answer
    USUAL_TOP = 10,
};

static const char *check_key(lua_State *lua)
{
    size_t size;
    const char *key = luaL_checklstring(lua, 1, &size);
    luaL_argcheck(lua, strlen(key) == size, 1, "a key cannot hold a zero byte");
    if (size > LIMIT_STORAGE_KEY_BYTES) {
        luaL_error(lua, "a key can have at most %d bytes", LIMIT_STORAGE_KEY_BYTES);
    }
    return key;
}

static void raise_failure(lua_State *lua, StorageFailure failure)
{
    if (failure == STORAGE_FULL) {
        luaL_error(lua, "storage is full: it holds at most %d keys and %d MiB", LIMIT_STORAGE_KEYS,
                   LIMIT_STORAGE_BYTES >> 20);
    } else if (failure == STORAGE_BACKED_UP) {
        luaL_error(lua, "storage takes no more changes until it can save those that it has: "
                        "at most 3000000 changes and 192 MiB can wait");
    } else if (failure == STORAGE_NOT_A_NUMBER) {
        luaL_error(lua, "storage.add needs a key that holds a number, or nothing");
    } else if (failure == STORAGE_OUT_OF_RANGE) {
        luaL_error(lua, "the sum is too large to store");
    }
}

static StorageAnswer ask(lua_State *lua, StorageRequest request)
{
    size_t size = strlen(request.key) + request.value.size;
    sandbox_charge(lua, ASK_INSTRUCTIONS + (double)size / BYTES_AN_INSTRUCTION);
    Runtime *runtime = runtime_of(lua);
    const StoragePort *port = &runtime->world->options.storage;
    arena_reset(&runtime->answer);
    if (!port->ask) {
        StorageRow *sum = ARENA_NEW(&runtime->answer, StorageRow, 1);
        *sum = (StorageRow){"", request.value};
        return (StorageAnswer){STORAGE_OK, sum, request.verb == STORAGE_ADD};
    }
    runtime->has_storage_turn = true;
    StorageAnswer answer = port->ask(port->context, &request, &runtime->answer);
    raise_failure(lua, answer.failure);
    for (uint32_t i = 0; i < answer.count; i++) {
        size = strlen(answer.rows[i].key) + answer.rows[i].value.size;
        runtime->sandbox.budget.instructions -=
            ROW_INSTRUCTIONS + (double)size / BYTES_AN_INSTRUCTION;
    }
    return answer;
}

static int push_value(lua_State *lua, StorageAnswer answer)
{
    datum_push(lua, answer.count > 0 ? answer.rows[0].value : (Datum){0});
    return 1;
}

static int get(lua_State *lua)
{
    return push_value(lua, ask(lua, (StorageRequest){STORAGE_GET, .key = check_key(lua)}));
}

static int set(lua_State *lua)
{
    const char *key = check_key(lua);
    luaL_checkany(lua, 2);
    Datum value = datum_check(lua, 2, &runtime_of(lua)->packed);
    ask(lua, (StorageRequest){STORAGE_SET, key, .value = value});
    return 0;
}

static int add(lua_State *lua)
{
    const char *key = check_key(lua);
    luaL_checktype(lua, 2, LUA_TNUMBER);
    Datum amount = datum_check(lua, 2, &runtime_of(lua)->packed);
    return push_value(lua, ask(lua, (StorageRequest){STORAGE_ADD, key, .value = amount}));
}

static int top(lua_State *lua)
{
    const char *prefix = check_key(lua);
    lua_Integer count = luaL_optinteger(lua, 2, USUAL_TOP);
    if (count < 0 || count > LIMIT_STORAGE_TOP) {
        return luaL_error(lua, "storage.top gives from 0 to %d entries", LIMIT_STORAGE_TOP);
    }
    StorageAnswer answer =
        ask(lua, (StorageRequest){STORAGE_TOP, prefix, .count = (uint32_t)count});
    lua_createtable(lua, (int)answer.count, 0);
    for (uint32_t i = 0; i < answer.count; i++) {
        lua_createtable(lua, 0, 2);
        lua_pushstring(lua, answer.rows[i].key);
        lua_setfield(lua, -2, "key");
        datum_push(lua, answer.rows[i].value);
        lua_setfield(lua, -2, "value");
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

void api_push_storage(lua_State *lua)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"add", add}, {"get", get}, {"set", set}, {"top", top}, {NULL, NULL}};
    lua_newtable(lua);
    runtime_add_world_functions(lua, FUNCTIONS);
    module_freeze_late(lua, CONSTANT_STORAGE);
}
