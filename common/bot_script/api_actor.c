// The methods of an actor that a bot sees. They have the names that a world's scripts use, and give
// nil or false once it has gone from view.

#include "bot_script/internal.h"

static ActorId check_actor(lua_State *lua, const BotView **view)
{
    if (!lua_islightuserdata(lua, 1)) {
        luaL_error(lua, "an actor's functions are called with a colon, as in actor:position()");
    }
    *view = bot_runtime_of(lua)->view;
    if (!*view) {
        luaL_error(lua, "an actor can be used only inside start, tick and finish");
    }
    return sandbox_actor_id(lua, 1);
}

static bool describe(lua_State *lua, SeenActor *actor)
{
    const BotView *view;
    ActorId id = check_actor(lua, &view);
    *actor = view->self;
    return id == actor->id || view->port->describe(view->context, id, actor);
}

static int push_nil(lua_State *lua)
{
    lua_pushnil(lua);
    return 1;
}

static int push_unless_empty(lua_State *lua, const char *text)
{
    lua_pushstring(lua, text[0] ? text : NULL);
    return 1;
}

static int actor_seen(lua_State *lua)
{
    SeenActor actor;
    lua_pushboolean(lua, describe(lua, &actor));
    return 1;
}

static int actor_id(lua_State *lua)
{
    const BotView *view;
    lua_pushinteger(lua, (lua_Integer)check_actor(lua, &view));
    return 1;
}

static int actor_kind(lua_State *lua)
{
    SeenActor actor;
    return push_unless_empty(lua, describe(lua, &actor) ? actor.kind : "");
}

static int actor_position(lua_State *lua)
{
    SeenActor actor;
    return describe(lua, &actor) ? bot_api_push_point(lua, actor.motion.position) : push_nil(lua);
}

static int actor_velocity(lua_State *lua)
{
    SeenActor actor;
    return describe(lua, &actor) ? bot_api_push_point(lua, actor.motion.velocity) : push_nil(lua);
}

static int actor_heading(lua_State *lua)
{
    SeenActor actor;
    if (!describe(lua, &actor)) {
        return push_nil(lua);
    }
    lua_pushnumber(lua, actor.heading);
    return 1;
}

static int actor_has(lua_State *lua)
{
    SeenActor actor;
    bool is_seen = describe(lua, &actor);
    ComponentSet component = bot_api_check_component(lua, luaL_checkstring(lua, 2));
    lua_pushboolean(lua, is_seen && actor.components & component);
    return 1;
}

static int actor_get(lua_State *lua)
{
    const BotView *view;
    ActorId id = check_actor(lua, &view);
    const Value *value = view->port->property(view->context, id, luaL_checkstring(lua, 2));
    if (!value) {
        lua_pushnil(lua);
    } else if (value->type == VALUE_NUMBER) {
        bot_api_push_number(lua, value->number);
    } else if (value->type == VALUE_BOOLEAN) {
        lua_pushboolean(lua, value->boolean);
    } else {
        lua_pushstring(lua, value->text);
    }
    return 1;
}

static int actor_name(lua_State *lua)
{
    const BotView *view;
    ActorId id = check_actor(lua, &view);
    bot_api_need_labels(lua);
    char name[SEEN_NAME_CAPACITY];
    view->port->name(view->context, id, name);
    return push_unless_empty(lua, name);
}

static int actor_has_tag(lua_State *lua)
{
    const BotView *view;
    ActorId id = check_actor(lua, &view);
    const char *tag = bot_api_check_text(lua, 2, LIMIT_NAME_BYTES);
    bot_api_need_labels(lua);
    lua_pushboolean(lua, view->port->has_tag(view->context, id, tag));
    return 1;
}

void bot_api_add_actor_methods(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {{"get", actor_get},
                                       {"has", actor_has},
                                       {"has_tag", actor_has_tag},
                                       {"heading", actor_heading},
                                       {"id", actor_id},
                                       {"kind", actor_kind},
                                       {"name", actor_name},
                                       {"position", actor_position},
                                       {"seen", actor_seen},
                                       {"velocity", actor_velocity},
                                       {NULL, NULL}};
    luaL_setfuncs(lua, METHODS, 0);
}
