// What scripts can read and set of the round: its number, its clock, its goal, its referee and
// its scene.

#include "world/game/rounds.h"
#include "world/script/api.h"
#include "world/script/handles.h"
#include "world/script/values.h"

static World *world_with_game(lua_State *lua)
{
    World *world = runtime_world(lua);
    if (world->standing.phase == ROUND_NONE) {
        luaL_error(lua, "this scene has no \"game\", and so no rounds");
    }
    return world;
}

static int referee(lua_State *lua)
{
    handle_push(lua, runtime_world(lua)->lifecycle.referee);
    return 1;
}

static int scene_name(lua_State *lua)
{
    lua_pushstring(lua, runtime_world(lua)->scene->name);
    return 1;
}

static int round_number(lua_State *lua)
{
    const Standing *standing = &runtime_world(lua)->standing;
    lua_pushinteger(lua, standing->round);
    lua_pushstring(lua, ROUND_PHASE_NAMES[standing->phase]);
    return 2;
}

static int seconds_left(lua_State *lua)
{
    const World *world = runtime_world(lua);
    Tick ends = world->standing.ends;
    if (ends == 0) {
        lua_pushnil(lua);
    } else {
        lua_pushnumber(lua,
                       ends > world->tick ? (double)(ends - world->tick) / TICKS_PER_SECOND : 0);
    }
    return 1;
}

static int set_clock(lua_State *lua)
{
    Tick ticks = NO_CLOCK;
    if (!lua_isnoneornil(lua, 1)) {
        ticks = ticks_from_seconds(float_max(value_check_float(lua, 1), 0));
    }
    round_set_clock(world_with_game(lua), ticks > 0 ? ticks : 1);
    return 0;
}

static int goal(lua_State *lua)
{
    const Standing *standing = &runtime_world(lua)->standing;
    lua_pushinteger(lua, standing->goal);
    lua_pushinteger(lua, standing->penned);
    lua_pushinteger(lua, standing->flock);
    return 3;
}

static int set_goal(lua_State *lua)
{
    lua_Integer count = luaL_optinteger(lua, 1, 0);
    luaL_argcheck(lua, count >= 0 && count <= INT32_MAX, 1, "a goal is a number of members");
    round_set_goal(world_with_game(lua), (uint32_t)count);
    return 0;
}

void api_add_round_functions(lua_State *lua)
{
    static const luaL_Reg FUNCTIONS[] = {{"clock", seconds_left}, {"goal", goal},
                                         {"referee", referee},    {"round", round_number},
                                         {"scene", scene_name},   {"set_clock", set_clock},
                                         {"set_goal", set_goal},  {NULL, NULL}};
    runtime_add_world_functions(lua, FUNCTIONS);
}
