// What a bot can tell of its play: checks, spans of time, and lines in the log.

#include "bot_script/internal.h"

#include "base/text.h"
#include "sandbox/library.h"

enum {
    CHECK_INSTRUCTIONS = 20,
    PRINT_INSTRUCTIONS = 200,
    // All the bots of a runtime share these.
    PRINTS_AT_ONCE = 100,
    PRINTS_A_SECOND = 10,
};

static int bot_check(lua_State *lua)
{
    BotRuntime *runtime = bot_api_check_bot(lua);
    const char *name = bot_api_check_text(lua, 2, LIMIT_NAME_BYTES);
    bool holds = lua_toboolean(lua, 3);
    sandbox_charge(lua, CHECK_INSTRUCTIONS);
    scorecard_add_check(runtime->card, name, holds, holds ? 0 : (uint32_t)sandbox_line(lua),
                        runtime->bot->number);
    lua_pushboolean(lua, holds);
    return 1;
}

// The count of open spans, if there is none of that name.
static uint32_t find_open_span(const ScriptedBot *bot, const char *name)
{
    uint32_t index = 0;
    while (index < bot->spans.count && strcmp(bot->spans.items[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void admit_span_name(lua_State *lua, BotRuntime *runtime, const char *name)
{
    ScoreKey key = score_key(name);
    uint32_t index = 0;
    while (index < runtime->span_keys.count &&
           strcmp(runtime->span_keys.items[index].text, key.text) != 0) {
        index++;
    }
    if (index == LIMIT_BOT_SPANS || runtime->bot->spans.count == LIMIT_BOT_SPANS) {
        luaL_error(lua, "a script's spans can have at most %d different names", LIMIT_BOT_SPANS);
    }
    if (index == runtime->span_keys.count) {
        ARRAY_PUSH(&runtime->span_keys, key);
    }
}

// One that is open goes on, so that a step which is tried again is timed from its first try.
static int bot_start_span(lua_State *lua)
{
    BotRuntime *runtime = bot_api_check_bot(lua);
    ScriptedBot *bot = runtime->bot;
    const char *name = bot_api_check_text(lua, 2, LIMIT_NAME_BYTES);
    sandbox_charge(lua, CHECK_INSTRUCTIONS);
    if (find_open_span(bot, name) == bot->spans.count) {
        admit_span_name(lua, runtime, name);
        OpenSpan span = {.started_s = runtime->view->now_s};
        text_copy(span.name, sizeof span.name, name);
        ARRAY_PUSH(&bot->spans, span);
    }
    return 0;
}

static int bot_end_span(lua_State *lua)
{
    BotRuntime *runtime = bot_api_check_bot(lua);
    ScriptedBot *bot = runtime->bot;
    const char *name = bot_api_check_text(lua, 2, LIMIT_NAME_BYTES);
    sandbox_charge(lua, CHECK_INSTRUCTIONS);
    uint32_t index = find_open_span(bot, name);
    if (index == bot->spans.count) {
        lua_pushnil(lua);
        return 1;
    }
    double seconds = runtime->view->now_s - bot->spans.items[index].started_s;
    ARRAY_REMOVE(&bot->spans, index);
    scorecard_add_span(runtime->card, name, seconds);
    lua_pushnumber(lua, seconds);
    return 1;
}

static bool may_print(BotRuntime *runtime)
{
    double now_s = runtime->view ? runtime->view->now_s : runtime->bot->started_s;
    double earned = fmax(now_s - runtime->printed_s, 0) * PRINTS_A_SECOND;
    runtime->print_credit = fmin(runtime->print_credit + earned, PRINTS_AT_ONCE);
    runtime->printed_s = fmax(now_s, runtime->printed_s);
    bool has_credit = runtime->print_credit >= 1;
    runtime->print_credit -= has_credit;
    return has_credit;
}

int bot_api_print(lua_State *lua)
{
    BotRuntime *runtime = bot_runtime_of(lua);
    sandbox_charge(lua, PRINT_INSTRUCTIONS);
    char line[LIMIT_TEXT_BYTES + 1];
    sandbox_spell_arguments(lua, line, sizeof line);
    if (runtime->log && may_print(runtime)) {
        log_event(runtime->log, LOG_INFO, "print", NULL, "bot %u: %s", runtime->bot->number, line);
    }
    return 0;
}

void bot_api_add_scoring(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {{"check", bot_check},
                                       {"end_span", bot_end_span},
                                       {"start_span", bot_start_span},
                                       {NULL, NULL}};
    luaL_setfuncs(lua, METHODS, 0);
}
