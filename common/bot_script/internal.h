// What the runtime shares with the functions that scripts call.

#pragma once

#include "bot_script/bot_script.h"
#include "bot_script/walk.h"
#include "sandbox/sandbox.h"

typedef struct OpenSpan {
    char name[LIMIT_NAME_BYTES + 1];
    double started_s;
} OpenSpan;

typedef enum BotStage {
    BOT_STAGE_NEW,
    BOT_STAGE_PLAYING,
    BOT_STAGE_STOPPED, // its script has passed a limit, or did not load
} BotStage;

struct ScriptedBot {
    BotRuntime *runtime;
    BotStage stage;
    int self, tick, module; // registry references
    uint32_t number;
    uint32_t scene_serial;
    Tick last_tick;
    double started_s;
    Vec2 position; // in its last turn with a herder
    Steer steer;   // unless it is on a walk
    Random random;
    Walk walk;
    ARRAY(OpenSpan) spans;
};

struct BotRuntime {
    Sandbox sandbox; // first, so that each can be cast to the other
    const BotScript *script;
    Scorecard *card;
    const Log *log;
    int chunk; // a registry reference to the compiled file
    ARRAY(ScoreKey) span_keys;
    double print_credit, printed_s;

    // The turn in hand. The view is null while the file runs.
    ScriptedBot *bot;
    const BotView *view;
    KnownGround *ground;
    uint32_t messages_sent;
    ListedActors listed;
};

// The registry's keys for the metatables of bots and of their globals.
#define BOT_METATABLE "bot"
#define GLOBALS_METATABLE "globals"

static inline BotRuntime *bot_runtime_of(lua_State *lua)
{
    return (BotRuntime *)sandbox_of(lua);
}

// Each adds methods to the table on top of the stack.
void bot_api_add_seeing(lua_State *lua);
void bot_api_add_doing(lua_State *lua);
void bot_api_add_scoring(lua_State *lua);
void bot_api_add_actor_methods(lua_State *lua);
int bot_api_print(lua_State *lua);

// Null if the bot has none of that id.
const Widget *bot_api_find_widget(const BotView *view, const char *id);

// The rest may raise a Lua error.

// The runtime, for a method of a bot.
BotRuntime *bot_api_check_bot(lua_State *lua);
// UTF-8 of 1 to `most_bytes` bytes.
const char *bot_api_check_text(lua_State *lua, int argument, size_t most_bytes);
// An actor, or an x and a y. False for an actor that is not in view.
bool bot_api_check_place(lua_State *lua, int argument, Vec2 *place);
float bot_api_check_finite(lua_State *lua, int argument);
ComponentSet bot_api_check_component(lua_State *lua, const char *name);
// The choices end with a null.
void bot_api_refuse_word(lua_State *lua, const char *what, const char *word,
                         const char *const *choices);
// Whoever asks for a name or a tag calls this first.
void bot_api_need_labels(lua_State *lua);

// An actor is a light userdata that is its id, so it costs no memory and can be kept for ever.
// NO_ACTOR is nil.
void bot_api_push_actor(lua_State *lua, ActorId id);
int bot_api_push_point(lua_State *lua, Vec2 point);
// A whole one as an integer, so that it reads "3" and not "3.0".
void bot_api_push_number(lua_State *lua, double number);
