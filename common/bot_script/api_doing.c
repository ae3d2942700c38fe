// What a bot can do, which is what a player can: steer, press, choose, call and chat.

#include "bot_script/internal.h"

#include "base/text.h"

static int bot_steer(lua_State *lua)
{
    ScriptedBot *bot = bot_api_check_bot(lua)->bot;
    float x = bot_api_check_finite(lua, 2);
    bot->steer = steer_from_vector((Vec2){x, bot_api_check_finite(lua, 3)});
    walk_stop(&bot->walk);
    return 0;
}

static int bot_go_to(lua_State *lua)
{
    enum {
        SURVEY_INSTRUCTIONS = 2000
    };
    BotRuntime *runtime = bot_api_check_bot(lua);
    ScriptedBot *bot = runtime->bot;
    const BotView *view = runtime->view;
    Vec2 goal;
    WalkState state = WALK_BLOCKED;
    bot->steer = (Steer){0, 0};
    if (bot_api_check_place(lua, 2, &goal) && view->self.id != NO_ACTOR) {
        uint32_t steps = walk_set_goal(&bot->walk, goal, view, runtime->ground);
        state = walk_state(&bot->walk, view);
        sandbox_charge(lua, steps > 0 ? SURVEY_INSTRUCTIONS + steps / 2.0 : 0);
    } else {
        walk_stop(&bot->walk);
    }
    lua_pushboolean(lua, state == WALK_ARRIVED);
    lua_pushboolean(lua, state == WALK_BLOCKED);
    return 2;
}

static const BotView *count_message(lua_State *lua)
{
    BotRuntime *runtime = bot_runtime_of(lua);
    if (++runtime->messages_sent > LIMIT_BOT_MESSAGES) {
        luaL_error(lua, "a bot can send at most %d calls, presses and lines in one tick",
                   LIMIT_BOT_MESSAGES);
    }
    return runtime->view;
}

// Returns to the script whether it was sent.
static int call_if(lua_State *lua, bool is_offered, const char *name, const Value *arguments,
                   uint32_t count)
{
    const BotView *view = count_message(lua);
    Call call = {view->self.id, name, arguments, count, .reliable = true};
    lua_pushboolean(lua,
                    is_offered && call.actor != NO_ACTOR && view->port->call(view->context, &call));
    return 1;
}

static Value check_value(lua_State *lua, int argument)
{
    if (lua_isboolean(lua, argument)) {
        return value_boolean(lua_toboolean(lua, argument));
    }
    if (lua_type(lua, argument) == LUA_TNUMBER) {
        bot_api_check_finite(lua, argument);
        return value_number(lua_tonumber(lua, argument));
    }
    luaL_argexpected(lua, lua_isstring(lua, argument), argument, "a number, a boolean or text");
    return value_text(
        lua_rawlen(lua, argument) == 0 ? "" : bot_api_check_text(lua, argument, LIMIT_TEXT_BYTES));
}

static int bot_call(lua_State *lua)
{
    bot_api_check_bot(lua);
    const char *name = bot_api_check_text(lua, 2, LIMIT_NAME_BYTES);
    int count = lua_gettop(lua) - 2;
    if (count > LIMIT_CALL_ARGUMENTS) {
        return luaL_error(lua, "a call can have at most %d arguments", LIMIT_CALL_ARGUMENTS);
    }
    Value arguments[LIMIT_CALL_ARGUMENTS];
    for (int i = 0; i < count; i++) {
        arguments[i] = check_value(lua, 3 + i);
    }
    return call_if(lua, true, name, arguments, (uint32_t)count);
}

static int bot_bark(lua_State *lua)
{
    return call_if(lua, bot_api_check_bot(lua)->view->controls->can_bark, "bark", NULL, 0);
}

static int bot_press(lua_State *lua)
{
    const BotView *view = bot_api_check_bot(lua)->view;
    Value button = value_text(bot_api_check_text(lua, 2, LIMIT_NAME_BYTES));
    return call_if(lua, controls_find_button(view->controls, button.text) != NULL, CALL_PRESS,
                   &button, 1);
}

static int bot_choose(lua_State *lua)
{
    const BotView *view = bot_api_check_bot(lua)->view;
    const char *id = bot_api_check_text(lua, 2, LIMIT_TEXT_BYTES);
    const char *option = bot_api_check_text(lua, 3, LIMIT_TEXT_BYTES);
    const Widget *menu = bot_api_find_widget(view, id);
    return call_if(lua, menu && widget_offers(menu, option), CALL_CHOOSE,
                   (Value[]){value_text(id), value_text(option)}, 2);
}

static int bot_chat(lua_State *lua)
{
    bot_api_check_bot(lua);
    const char *text = bot_api_check_text(lua, 2, LIMIT_TEXT_BYTES);
    const BotView *view = count_message(lua);
    lua_pushboolean(lua, view->port->chat(view->context, text));
    return 1;
}

void bot_api_add_doing(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {
        {"bark", bot_bark},   {"call", bot_call},   {"chat", bot_chat},   {"choose", bot_choose},
        {"go_to", bot_go_to}, {"press", bot_press}, {"steer", bot_steer}, {NULL, NULL}};
    luaL_setfuncs(lua, METHODS, 0);
}
