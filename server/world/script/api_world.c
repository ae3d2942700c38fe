// The `world` table: finding actors, making them, and actions that name their own targets.
// It is the last library that a new runtime gets, so runtimes are put together here.

#include "base/memory.h"
#include "sandbox/library.h"
#include "scene/bind.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/game/rounds.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/removal.h"
#include "world/script/api.h"
#include "world/script/api_screen.h"
#include "world/script/handles.h"
#include "world/script/internal.h"
#include "world/script/values.h"
#include "world/state/symbols.h"
#include "world/trigger/nearby.h"

enum {
    PRINT_INSTRUCTIONS = 1000,
};

// No actor has generation 0, so this never resolves.
static const ActorId NEVER_SPAWNED = 1;

static int world_act(lua_State *lua)
{
    return api_act(lua, 1, NO_SLOT);
}

static int world_time(lua_State *lua)
{
    lua_pushnumber(lua, (double)runtime_world(lua)->tick / TICKS_PER_SECOND);
    return 1;
}

static int world_size(lua_State *lua)
{
    value_push(lua, value_number(runtime_world(lua)->scene->size.x));
    value_push(lua, value_number(runtime_world(lua)->scene->size.y));
    return 2;
}

static int world_score(lua_State *lua)
{
    const World *world = runtime_world(lua);
    uint32_t team = 0;
    luaL_argcheck(lua, lua_isnoneornil(lua, 1) || team_find(world, luaL_checkstring(lua, 1), &team),
                  1, "there is no such team");
    lua_pushinteger(lua, world->standing.teams[team].score);
    return 1;
}

static int world_find(lua_State *lua)
{
    World *world = runtime_world(lua);
    SlotList *found = api_scratch_list(lua);
    luaL_argcheck(lua, strlen(luaL_checkstring(lua, 1)) < ACTOR_NAME_CAPACITY, 1,
                  "no name is so long");
    lookup_named(world, lua_tostring(lua, 1), found);
    sandbox_charge(lua, 10 + found->count);
    handle_push(lua, found->count ? actor_id(world, found->items[0]) : NO_ACTOR);
    return 1;
}

static int world_tagged(lua_State *lua)
{
    SlotList *found = api_scratch_list(lua);
    lookup_tagged(runtime_world(lua), value_check_name(lua, 1), found);
    return api_push_actors(lua, found, NO_SLOT, 0);
}

static int world_near(lua_State *lua)
{
    Vec2 centre = {value_check_float(lua, 1), 0};
    centre.y = value_check_float(lua, 2);
    SlotList *found = api_scratch_list(lua);
    actors_within(runtime_world(lua), centre, float_max(value_check_float(lua, 3), 0), found);
    return api_push_actors(lua, found, NO_SLOT, 4);
}

static int world_herders(lua_State *lua)
{
    World *world = runtime_world(lua);
    SlotList *found = api_scratch_list(lua);
    uint32_t count;
    const Player *players = players_list(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = actor_resolve(world, players[i].herder);
        if (slot != NO_SLOT && actor_is_live(world, slot)) {
            ARRAY_PUSH(found, slot);
        }
    }
    return api_push_actors(lua, found, NO_SLOT, 0);
}

// Without the keys that a Spawn carries itself, so that like actors share one definition.
static const Node *shared_keys(Arena *arena, const Node *map)
{
    static const char *const OWN[] = {"at", "heading", "name", "velocity"};
    const Node **keys = ARENA_NEW(arena, const Node *, map->count);
    const Node **values = ARENA_NEW(arena, const Node *, map->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        bool is_own = false;
        for (size_t j = 0; j < COUNT_OF(OWN); j++) {
            is_own |= strcmp(map->keys[i]->text, OWN[j]) == 0;
        }
        keys[count] = map->keys[i];
        values[count] = map->items[i];
        count += !is_own;
    }
    return node_map(arena, map->place, keys, values, count);
}

static Slot spawn_from_keys(World *world, const Node *keys, Error *error)
{
    ActorList checked;
    if (!scene_bind_actor(world->scene, NULL, keys, 0, &world->scratch, &checked, error)) {
        return NO_SLOT;
    }
    Spawn spawn = spawn_from_def(world, checked.items[0]);
    if (spawn.def->components & BODY_COMPONENTS) {
        spawn.at = box_clamp(box_grow(world_bounds(world), -spawn.def->radius), spawn.at);
    }
    const Node *shared = shared_keys(&world->scratch, keys);
    const ActorDef *kind = shared->count == 1 && spawn.def->kind
                               ? scene_find_kind(world->scene, spawn.def->kind)
                               : NULL;
    spawn.def = kind ? kind : definition_make_actor(world, NULL, shared, error);
    return spawn.def ? actor_spawn_deferred(world, &spawn, error) : NO_SLOT;
}

static int world_defer(lua_State *lua)
{
    World *world = runtime_world(lua);
    const Node *keys = value_check_node(lua, 1);
    sandbox_charge(lua, ACTION_INSTRUCTIONS);
    // A script that leaves something behind as it ends play is not at fault when the scene ends
    // too.
    if (actors_are_all_going(world)) {
        handle_push(lua, NEVER_SPAWNED);
        return 1;
    }
    Error error;
    Slot slot = spawn_from_keys(world, keys, &error);
    api_done(lua, slot != NO_SLOT, &error);
    handle_push(lua, actor_id(world, slot));
    return 1;
}

static int world_spawn(lua_State *lua)
{
    world_defer(lua);
    Slot slot = handle_check(lua, -1);
    if (slot != NO_SLOT) {
        Error error; // only if its own script has finished it already
        actor_finish_spawn(runtime_world(lua), slot, &error);
    }
    return 1;
}

static int print(lua_State *lua)
{
    sandbox_charge(lua, PRINT_INSTRUCTIONS);
    char line[LIMIT_TEXT_BYTES + 1];
    sandbox_spell_arguments(lua, line, sizeof line);
    event_emit(runtime_world(lua), EVENT_PRINT, NO_SLOT, NO_SLOT, line);
    return 0;
}

static void api_open(lua_State *lua)
{
    static const luaL_Reg GLOBALS[] = {{"print", print}, {NULL, NULL}};
    static const luaL_Reg WORLD[] = {
        {"act", world_act},         {"defer", world_defer}, {"find", world_find},
        {"herders", world_herders}, {"near", world_near},   {"score", world_score},
        {"show", world_show},       {"size", world_size},   {"spawn", world_spawn},
        {"tagged", world_tagged},   {"time", world_time},   {NULL, NULL}};
    lua_pushglobaltable(lua);
    runtime_add_world_functions(lua, GLOBALS);
    lua_newtable(lua);
    runtime_add_world_functions(lua, WORLD);
    api_add_ground_functions(lua);
    api_add_round_functions(lua);
    lua_setfield(lua, -2, "world");
    api_push_storage(lua);
    lua_setfield(lua, -2, "storage");
    lua_pop(lua, 1);

    api_push_methods(lua);
    handles_open(lua);
}

Runtime *runtime_create(World *world)
{
    Runtime *runtime = runtime_create_bare(world);
    lua_State *lua = runtime->sandbox.lua;
    sandbox_open_base(lua);
    sandbox_open_math(lua);
    sandbox_open_strings(lua);
    sandbox_open_tables(lua);
    api_open(lua);
    lua_pushglobaltable(lua);
    module_freeze(lua, NULL);
    lua_pop(lua, 1);
    return runtime;
}
