// What scripts can ask of the ground: line of sight, and the length of a path.

#include "world/actor/actor.h"
#include "world/ground/sight.h"
#include "world/ground/world_ground.h"
#include "world/script/api.h"
#include "world/script/handles.h"
#include "world/script/values.h"

enum {
    SIGHT_PIECE_INSTRUCTIONS = 50,
    PATH_INSTRUCTIONS = 200,
    // A step counts as an instruction, and a search that fails may take a few times this many.
    MOST_PATH_STEPS = LIMIT_SCRIPT_INSTRUCTIONS / 8,
};

static const float MOST_RADIUS_CM = 10000;

// Takes an actor, or an x and a y, from the arguments. False for an actor that has gone.
static bool take_spot(lua_State *lua, int *argument, Spot *spot)
{
    if (handle_id(lua, *argument) == NO_ACTOR) {
        spot->actor = NO_SLOT;
        spot->position.x = value_check_float(lua, (*argument)++);
        spot->position.y = value_check_float(lua, (*argument)++);
        return true;
    }
    spot->actor = handle_check(lua, (*argument)++);
    if (spot->actor != NO_SLOT) {
        spot->position = actor_position(runtime_world(lua), spot->actor);
    }
    return spot->actor != NO_SLOT;
}

static bool is_in_sight(World *world, Spot from, Spot to)
{
    return sight_is_clear(world_ground(world), from, to, &ground_state(world)->edges);
}

static int line_of_sight(lua_State *lua)
{
    World *world = runtime_world(lua);
    Spot from, to;
    int argument = 1;
    bool exist = take_spot(lua, &argument, &from);
    exist &= take_spot(lua, &argument, &to);
    if (exist) {
        float length_cm =
            float_min(vec2_distance(from.position, to.position), vec2_length(world->scene->size));
        sandbox_charge(lua, SIGHT_PIECE_INSTRUCTIONS * (1 + length_cm / SIGHT_PIECE_CM));
    }
    lua_pushboolean(lua, exist && is_in_sight(world, from, to));
    return 1;
}

// A body may stand nearer to a wall than the mesh for this radius goes. So a path counts if it
// comes within the radius of each end, with nothing in between.
static bool joins(World *world, NavPath path, Spot from, Spot to, float radius)
{
    if (path.result == NAV_GAVE_UP || path.count == 0 ||
        !ground_is_free(world_ground(world), from.position, 0, from.actor)) {
        return false;
    }
    Spot end = {path.points[path.count - 1], from.actor};
    return path.result == NAV_FOUND ||
           (vec2_distance(end.position, to.position) <= 2 * radius + NAV_RADIUS_STEP_CM &&
            is_in_sight(world, end, to));
}

static int path_length(lua_State *lua)
{
    World *world = runtime_world(lua);
    Spot from, to;
    int argument = 1;
    bool exist = take_spot(lua, &argument, &from);
    exist &= take_spot(lua, &argument, &to);
    float radius = from.actor == NO_SLOT ? 0 : actor_at(world, from.actor)->radius;
    if (!lua_isnoneornil(lua, argument)) {
        radius = value_check_float(lua, argument);
        luaL_argcheck(lua, radius >= 0 && radius <= MOST_RADIUS_CM, argument,
                      "a radius is from 0 to 10,000");
    }
    lua_pushnil(lua);
    if (!exist || !box_contains(world_bounds(world), from.position) ||
        !box_contains(world_bounds(world), to.position)) {
        return 1;
    }
    const NavQuery query = {
        .from = from.position,
        .to = to.position,
        .radius = ceilf(radius / NAV_RADIUS_STEP_CM) * NAV_RADIUS_STEP_CM,
        .walker = from.actor,
        .approach = true,
        .most_steps = MOST_PATH_STEPS,
    };
    NavPath path = nav_find_path(world_nav(world), query);
    sandbox_charge(lua, PATH_INSTRUCTIONS + (double)path.steps);
    if (joins(world, path, from, to, query.radius)) {
        lua_pushnumber(lua, path.length + vec2_distance(path.points[path.count - 1], to.position));
    }
    return 1;
}

void api_add_ground_functions(lua_State *lua)
{
    static const luaL_Reg FUNCTIONS[] = {
        {"line_of_sight", line_of_sight}, {"path_length", path_length}, {NULL, NULL}};
    runtime_add_world_functions(lua, FUNCTIONS);
}
