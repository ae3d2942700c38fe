// Values on their way between a script and C.

#include "bot_script/internal.h"

#include "base/text.h"

static_assert(sizeof(void *) >= sizeof(ActorId), "a light userdata holds an actor's id");

// Far beyond any world, and still small enough to be squared as a float.
static const double LARGEST_NUMBER = 1e9;

BotRuntime *bot_api_check_bot(lua_State *lua)
{
    if (!lua_istable(lua, 1)) {
        luaL_error(lua, "a bot's functions are called with a colon, as in bot:position()");
    }
    BotRuntime *runtime = bot_runtime_of(lua);
    if (!runtime->view) {
        luaL_error(lua, "a bot can be used only inside start, tick and finish");
    }
    return runtime;
}

const char *bot_api_check_text(lua_State *lua, int argument, size_t most_bytes)
{
    size_t size;
    const char *text = luaL_checklstring(lua, argument, &size);
    if (size == 0 || size > most_bytes || strlen(text) != size || !text_is_utf8(text, size)) {
        luaL_argerror(lua, argument,
                      lua_pushfstring(lua, "it must be 1 to %d bytes of UTF-8", (int)most_bytes));
    }
    return text;
}

float bot_api_check_finite(lua_State *lua, int argument)
{
    double number = luaL_checknumber(lua, argument);
    luaL_argcheck(lua, isfinite(number), argument, "it must be a finite number");
    return (float)(number > LARGEST_NUMBER    ? LARGEST_NUMBER
                   : number < -LARGEST_NUMBER ? -LARGEST_NUMBER
                                              : number);
}

bool bot_api_check_place(lua_State *lua, int argument, Vec2 *place)
{
    if (!lua_islightuserdata(lua, argument)) {
        luaL_argexpected(lua, lua_isnumber(lua, argument), argument, "an actor, or an x and a y,");
        place->x = bot_api_check_finite(lua, argument);
        place->y = bot_api_check_finite(lua, argument + 1);
        return true;
    }
    const BotView *view = bot_runtime_of(lua)->view;
    SeenActor actor = view->self;
    ActorId id = sandbox_actor_id(lua, argument);
    bool is_seen = id == actor.id || view->port->describe(view->context, id, &actor);
    *place = actor.motion.position;
    return is_seen;
}

ComponentSet bot_api_check_component(lua_State *lua, const char *name)
{
    for (int id = 0; id < COMPONENT_COUNT; id++) {
        if (strcmp(COMPONENT_NAMES[id], name) == 0) {
            return COMPONENT_BIT(id);
        }
    }
    bot_api_refuse_word(lua, "component", name, COMPONENT_NAMES);
    return 0;
}

void bot_api_refuse_word(lua_State *lua, const char *what, const char *word,
                         const char *const *choices)
{
    Suggestion suggestion = {.typed = word};
    for (; *choices; choices++) {
        suggestion_offer(&suggestion, *choices);
    }
    if (suggestion.best) {
        luaL_error(lua, "unknown %s \"%s\"; did you mean \"%s\"?", what, word, suggestion.best);
    }
    luaL_error(lua, "unknown %s \"%s\"", what, word);
}

void bot_api_need_labels(lua_State *lua)
{
    if (!bot_runtime_of(lua)->view->has_labels) {
        luaL_error(lua, "players are not told actors' names and tags; give --audit to the server "
                        "and to the bots, or go by kinds and properties");
    }
}

void bot_api_push_actor(lua_State *lua, ActorId id)
{
    if (id == NO_ACTOR) {
        lua_pushnil(lua);
    } else {
        lua_pushlightuserdata(lua, (void *)(uintptr_t)id); // NOLINT(performance-no-int-to-ptr)
    }
}

int bot_api_push_point(lua_State *lua, Vec2 point)
{
    lua_pushnumber(lua, point.x);
    lua_pushnumber(lua, point.y);
    return 2;
}

void bot_api_push_number(lua_State *lua, double number)
{
    if (number == floor(number) && fabs(number) <= 0x1p53) {
        lua_pushinteger(lua, (lua_Integer)number);
    } else {
        lua_pushnumber(lua, number);
    }
}
