// The methods of an actor. On one that has gone, each does nothing and returns nothing.

#include "base/memory.h"
#include "sandbox/library.h"
#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/game/identities.h"
#include "world/game/players.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/lifespans.h"
#include "world/script/api.h"
#include "world/script/api_screen.h"
#include "world/script/handles.h"
#include "world/script/invoke.h"
#include "world/script/values.h"
#include "world/state/symbols.h"
#include "world/trigger/nearby.h"
#include "world/trigger/overlaps.h"

enum {
    METHOD_INSTRUCTIONS = 5,
    SEND_INSTRUCTIONS = 1000,
};

typedef int Method(lua_State *lua, World *world, Slot slot);

SlotList *api_scratch_list(lua_State *lua)
{
    Scripts *scripts = scripts_of(runtime_world(lua));
    scripts->scratch.count = 0;
    return &scripts->scratch;
}

int api_done(lua_State *lua, bool succeeded, const Error *error)
{
    return succeeded ? 0 : luaL_error(lua, "%s", error->message);
}

int api_push_actors(lua_State *lua, const SlotList *slots, Slot except, int tag_argument)
{
    World *world = runtime_world(lua);
    bool by_tag = tag_argument && !lua_isnoneornil(lua, tag_argument);
    Symbol tag = by_tag ? symbol_find(world, value_check_name(lua, tag_argument)) : NO_SYMBOL;
    sandbox_charge(lua, 10 + 2.0 * slots->count);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < slots->count; i++) {
        if (slots->items[i] != except && (!by_tag || actor_has_tag(world, slots->items[i], tag))) {
            handle_push(lua, actor_id(world, slots->items[i]));
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

int api_act(lua_State *lua, int verb_argument, Slot subject)
{
    World *world = runtime_world(lua);
    const Node *verb =
        node_scalar(&world->scratch, (Place){0}, value_check_name(lua, verb_argument), true);
    const Node *keys =
        lua_isnoneornil(lua, verb_argument + 1) ? NULL : value_check_node(lua, verb_argument + 1);
    sandbox_charge(lua, ACTION_INSTRUCTIONS);
    Error error;
    return api_done(lua,
                    action_do(world, node_with(&world->scratch, keys, "do", verb), subject, &error),
                    &error);
}

static int push_name(lua_State *lua, const char *text)
{
    lua_pushstring(lua, *text ? text : NULL);
    return 1;
}

static int push_actor(lua_State *lua, const World *world, Slot slot)
{
    handle_push(lua, slot == NO_SLOT ? NO_ACTOR : actor_id(world, slot));
    return 1;
}

static int push_vector(lua_State *lua, Vec2 vector)
{
    lua_pushnumber(lua, vector.x);
    lua_pushnumber(lua, vector.y);
    return 2;
}

static int name(lua_State *lua, World *world, Slot slot)
{
    char text[ACTOR_NAME_CAPACITY];
    return push_name(lua, actor_spell_name(world, slot, text));
}

static int kind(lua_State *lua, World *world, Slot slot)
{
    return push_name(lua, symbol_text(world, actor_at(world, slot)->kind));
}

static int position(lua_State *lua, World *world, Slot slot)
{
    return push_vector(lua, actor_position(world, slot));
}

static int velocity(lua_State *lua, World *world, Slot slot)
{
    return push_vector(lua, world->motions.items[slot].velocity);
}

static int heading(lua_State *lua, World *world, Slot slot)
{
    lua_pushnumber(lua, world->headings.items[slot]);
    return 1;
}

static int distance(lua_State *lua, World *world, Slot slot)
{
    Slot other = handle_check(lua, 2);
    lua_pushnumber(lua, other == NO_SLOT ? HUGE_VAL
                                         : vec2_distance(actor_position(world, slot),
                                                         actor_position(world, other)));
    return 1;
}

static int near(lua_State *lua, World *world, Slot slot)
{
    SlotList *found = api_scratch_list(lua);
    actors_within(world, actor_position(world, slot), float_max(value_check_float(lua, 2), 0),
                  found);
    return api_push_actors(lua, found, slot, 3);
}

static int has(lua_State *lua, World *world, Slot slot)
{
    lua_pushboolean(lua, actor_has(world, slot, luaL_checkoption(lua, 2, NULL, COMPONENT_NAMES)));
    return 1;
}

static int has_tag(lua_State *lua, World *world, Slot slot)
{
    lua_pushboolean(lua, actor_has_tag(world, slot, symbol_find(world, value_check_name(lua, 2))));
    return 1;
}

static int get(lua_State *lua, World *world, Slot slot)
{
    Value value;
    if (property_get(world, slot, value_check_name(lua, 2), &value)) {
        value_push(lua, value);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int set(lua_State *lua, World *world, Slot slot)
{
    const char *property = value_check_name(lua, 2);
    lua_settop(lua, 3);
    Error error;
    return api_done(lua, property_set(world, slot, property, value_check(lua, 3), &error), &error);
}

static int wake(lua_State *lua, World *world, Slot slot)
{
    (void)lua;
    actor_note_change(world, slot, CHANGE_FORCED);
    return 0;
}

static int act(lua_State *lua, World *world, Slot slot)
{
    (void)world;
    return api_act(lua, 2, slot);
}

static int destroy(lua_State *lua, World *world, Slot slot)
{
    (void)lua;
    actor_destroy(world, slot, END_DESTROYED);
    return 0;
}

static int set_lifespan(lua_State *lua, World *world, Slot slot)
{
    sandbox_charge(lua, 50);
    actor_set_lifespan(world, slot, value_check_float(lua, 2));
    return 0;
}

static int add(lua_State *lua, World *world, Slot slot)
{
    const Node *keys = value_check_node(lua, 2);
    sandbox_charge(lua, 500);
    Error error;
    return api_done(lua, actor_add_components(world, slot, keys, &error), &error);
}

static int finish(lua_State *lua, World *world, Slot slot)
{
    Error error;
    return api_done(lua, actor_finish_spawn(world, slot, &error), &error);
}

static int parent(lua_State *lua, World *world, Slot slot)
{
    return push_actor(lua, world, attachment_parent(world, slot));
}

static int attach(lua_State *lua, World *world, Slot slot)
{
    Slot to = handle_check(lua, 2);
    AttachDef how = {.has_offset = !lua_isnoneornil(lua, 3),
                     .has_heading = !lua_isnoneornil(lua, 5)};
    how.offset.x = how.has_offset ? value_check_float(lua, 3) : 0;
    how.offset.y = how.has_offset ? value_check_float(lua, 4) : 0;
    how.heading = how.has_heading ? value_check_float(lua, 5) : 0;
    luaL_argcheck(lua, vec2_length(how.offset) <= LIMIT_WORLD_SIDE_CM, 3, "the offset is too long");
    Error error;
    return api_done(lua, to == NO_SLOT || attachment_attach(world, slot, to, &how, &error), &error);
}

// A script knows a player by their herder.
static int owner(lua_State *lua, World *world, Slot slot)
{
    const Player *player = player_find(world, actor_owner(world, slot));
    return push_actor(lua, world, player ? actor_resolve(world, player->herder) : NO_SLOT);
}

static int set_owner(lua_State *lua, World *world, Slot slot)
{
    Slot other = lua_isnoneornil(lua, 2) ? NO_SLOT : handle_check(lua, 2);
    if (actor_has(world, slot, COMPONENT_HERDER)) {
        return luaL_error(lua, "a herder always belongs to its own player");
    }
    actor_set_owner(world, slot, other == NO_SLOT ? NO_PLAYER : actor_owner(world, other));
    return 0;
}

static int team(lua_State *lua, World *world, Slot slot)
{
    const Player *player = player_find(world, actor_owner(world, slot));
    return push_name(lua, player ? world->standing.teams[player->team].name : "");
}

static int watch(lua_State *lua, World *world, Slot slot)
{
    static const char *const WORDS[] = {"neighbours", "neighbors", NULL};
    Area area = {0};
    if (lua_isnoneornil(lua, 2)) {
        overlaps_unwatch(world, slot, false);
        return 0;
    }
    if (lua_type(lua, 2) == LUA_TSTRING) {
        luaL_checkoption(lua, 2, NULL, WORDS);
        luaL_argcheck(lua, actor_has(world, slot, COMPONENT_FLOCK), 2, "this actor has no flock");
        area.is_flock = true;
    } else {
        area.radius = value_check_float(lua, 2);
        luaL_argcheck(lua, area.radius > 0, 2, "the radius must be above 0");
    }
    area.tag = lua_isnoneornil(lua, 3) ? NO_SYMBOL : symbol_intern(world, value_check_name(lua, 3));
    return overlaps_watch(world, slot, area)
               ? 0
               : luaL_error(lua, "this actor already watches its trigger's area");
}

static int overlapping(lua_State *lua, World *world, Slot slot)
{
    SlotList *found = api_scratch_list(lua);
    overlaps_list(world, slot, found);
    actors_sort_by_birth(world, found->items, found->count);
    return api_push_actors(lua, found, NO_SLOT, 0);
}

static int send(lua_State *lua, World *world, Slot slot)
{
    static const char *const AUDIENCES[] = {"all", "owner", NULL};
    enum {
        NAME = 2,
        ARGUMENTS,
        OPTIONS
    };
    Value arguments[LIMIT_CALL_ARGUMENTS];
    Call call = {actor_id(world, slot), value_check_name(lua, NAME), arguments, .reliable = true};
    lua_settop(lua, OPTIONS);
    sandbox_charge(lua, SEND_INSTRUCTIONS);
    if (!lua_isnil(lua, ARGUMENTS)) {
        luaL_checktype(lua, ARGUMENTS, LUA_TTABLE);
        while (lua_geti(lua, ARGUMENTS, call.argument_count + 1) != LUA_TNIL) {
            if (call.argument_count == LIMIT_CALL_ARGUMENTS) {
                return luaL_error(lua, "a call can have at most %d arguments",
                                  LIMIT_CALL_ARGUMENTS);
            }
            arguments[call.argument_count++] = value_check(lua, -1);
        }
    }
    bool to_owner = false;
    if (!lua_isnil(lua, OPTIONS)) {
        luaL_checktype(lua, OPTIONS, LUA_TTABLE);
        lua_Integer unread = sandbox_push_keys(lua, OPTIONS);
        if (lua_getfield(lua, OPTIONS, "reliable") != LUA_TNIL) {
            call.reliable = lua_toboolean(lua, -1);
            unread--;
        }
        unread -= lua_getfield(lua, OPTIONS, "to") != LUA_TNIL;
        luaL_argcheck(lua, unread == 0, OPTIONS, "the options are \"to\" and \"reliable\"");
        lua_replace(lua, OPTIONS);
        to_owner = luaL_checkoption(lua, OPTIONS, "all", AUDIENCES) == 1;
    }
    event_call_clients(world, &call, to_owner);
    return 0;
}

static int identity(lua_State *lua, World *world, Slot slot)
{
    lua_pushstring(lua, herder_identity(world, slot, (char[LIMIT_IDENTITY_BYTES + 1]){0}));
    return 1;
}

static int alive(lua_State *lua)
{
    Slot slot = handle_check(lua, 1);
    lua_pushboolean(lua, slot != NO_SLOT && !actor_at(runtime_world(lua), slot)->doom);
    return 1;
}

static int id(lua_State *lua)
{
    handle_check(lua, 1);
    lua_pushinteger(lua, (lua_Integer)handle_id(lua, 1));
    return 1;
}

static const struct {
    const char *name;
    Method *method;
} METHODS[] = {
    {"act", act},
    {"add", add},
    {"after", script_after},
    {"attach", attach},
    {"call", script_call},
    {"cancel", script_cancel},
    {"destroy", destroy},
    {"distance", distance},
    {"every", script_every},
    {"finish", finish},
    {"get", get},
    {"has", has},
    {"has_tag", has_tag},
    {"heading", heading},
    {"identity", identity},
    {"kind", kind},
    {"name", name},
    {"near", near},
    {"overlapping", overlapping},
    {"owner", owner},
    {"parent", parent},
    {"position", position},
    {"send", send},
    {"set", set},
    {"set_label", api_set_label},
    {"set_lifespan", set_lifespan},
    {"set_owner", set_owner},
    {"show", api_show},
    {"steer", api_steer},
    {"team", team},
    {"velocity", velocity},
    {"wake", wake},
    {"watch", watch},
};

static int dispatch(lua_State *lua)
{
    Slot slot = handle_check(lua, 1);
    sandbox_charge(lua, METHOD_INSTRUCTIONS);
    return slot == NO_SLOT
               ? 0
               : METHODS[runtime_function_number(lua)].method(lua, runtime_world(lua), slot);
}

void api_push_methods(lua_State *lua)
{
    static const luaL_Reg FOR_GONE_ACTORS_TOO[] = {{"alive", alive}, {"id", id}, {NULL, NULL}};
    lua_newtable(lua);
    runtime_add_world_functions(lua, FOR_GONE_ACTORS_TOO);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        runtime_add_world_function(lua, METHODS[i].name, dispatch, (int)i);
    }
}
