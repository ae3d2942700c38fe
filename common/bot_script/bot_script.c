// The file is compiled once for each runtime, and called once for each bot with a table of globals
// of its own. An error costs a bot the rest of its turn; passing a limit stops its script for good,
// since a thousand endless loops a tick would be all that a load test measured.

#include "bot_script/internal.h"

#include "base/memory.h"
#include "sandbox/library.h"
#include "source/source_file.h"
#include "source/typography.h"

static void count_fault(ScriptedBot *bot, const SandboxFault *fault)
{
    scorecard_add_error(bot->runtime->card, fault->cause.message, fault->line, bot->number);
}

static void release(ScriptedBot *bot)
{
    lua_State *lua = bot->runtime->sandbox.lua;
    luaL_unref(lua, LUA_REGISTRYINDEX, bot->self);
    luaL_unref(lua, LUA_REGISTRYINDEX, bot->tick);
    luaL_unref(lua, LUA_REGISTRYINDEX, bot->module);
    bot->self = bot->tick = bot->module = LUA_NOREF;
    bot->stage = BOT_STAGE_STOPPED;
    bot->steer = (Steer){0, 0};
    walk_stop(&bot->walk);
}

static bool call(ScriptedBot *bot, int argument_count, int result_count, SandboxFault *fault)
{
    BotRuntime *runtime = bot->runtime;
    return sandbox_call(&runtime->sandbox, runtime->script->text, argument_count, result_count,
                        &bot->random, fault);
}

static int compile(lua_State *lua)
{
    sandbox_compile(lua, "local _ENV = ...;", bot_runtime_of(lua)->script->text);
    return 1;
}

static bool refuse_module(SandboxFault *fault, const char *text, const char *cause)
{
    *fault = (SandboxFault){.line = source_line_count(text)};
    return error_set(&fault->cause, "%s", cause);
}

// Of the table on top of the stack, which it leaves there.
static bool check_module(lua_State *lua, const char *text, SandboxFault *fault)
{
    int module = lua_gettop(lua);
    if (!lua_istable(lua, module) || lua_getfield(lua, module, "tick") != LUA_TFUNCTION) {
        return refuse_module(fault, text,
                             "a bot's script must end by returning a table with the function tick: "
                             "return { tick = function(bot) ... end }");
    }
    lua_getfield(lua, module, "start");
    lua_getfield(lua, module, "finish");
    bool fits = (lua_isnil(lua, -1) || lua_isfunction(lua, -1)) &&
                (lua_isnil(lua, -2) || lua_isfunction(lua, -2));
    lua_settop(lua, module);
    return fits || refuse_module(fault, text, "start and finish must be functions, or be left out");
}

static bool run_file(ScriptedBot *bot, SandboxFault *fault)
{
    BotRuntime *runtime = bot->runtime;
    lua_State *lua = runtime->sandbox.lua;
    if (runtime->chunk == LUA_NOREF) {
        lua_pushcfunction(lua, compile);
        if (!call(bot, 0, 1, fault)) {
            error_set(&fault->cause, "%s%s", fault->cause.message,
                      typography_advice(source_line(runtime->script->text, fault->line)));
            return false;
        }
        runtime->chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->chunk);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, LUA_GNAME);
    luaL_setmetatable(lua, GLOBALS_METATABLE);
    bool is_bot = call(bot, 1, 1, fault) && check_module(lua, runtime->script->text, fault);
    if (is_bot) {
        lua_getfield(lua, -1, "tick");
        bot->tick = luaL_ref(lua, LUA_REGISTRYINDEX);
        bot->module = luaL_ref(lua, LUA_REGISTRYINDEX);
        lua_newtable(lua);
        luaL_setmetatable(lua, BOT_METATABLE);
        bot->self = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_settop(lua, 0);
    return is_bot;
}

// Calls the function on top of the stack, with the bot.
static void call_with_bot(ScriptedBot *bot)
{
    SandboxFault fault;
    lua_rawgeti(bot->runtime->sandbox.lua, LUA_REGISTRYINDEX, bot->self);
    if (call(bot, 1, 0, &fault)) {
        return;
    }
    if (fault.is_runaway || fault.lacked_room) {
        error_set(&fault.cause, "%s (the bot's script was stopped)", fault.cause.message);
        release(bot);
    }
    count_fault(bot, &fault);
}

static void call_if_defined(ScriptedBot *bot, const char *name)
{
    lua_State *lua = bot->runtime->sandbox.lua;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, bot->module);
    if (lua_getfield(lua, -1, name) == LUA_TFUNCTION) {
        call_with_bot(bot);
    }
    lua_settop(lua, 0);
}

static void begin_turn(ScriptedBot *bot, const BotView *view, KnownGround *ground)
{
    BotRuntime *runtime = bot->runtime;
    runtime->bot = bot;
    runtime->view = view;
    runtime->ground = ground;
    runtime->messages_sent = 0;
    if (view->scene_serial != bot->scene_serial && bot->stage != BOT_STAGE_NEW) {
        known_ground_note_new_scene(ground, view, bot->last_tick);
        walk_stop(&bot->walk);
    }
    bot->scene_serial = view->scene_serial;
    bot->last_tick = view->tick;
    bot->position = view->self.id == NO_ACTOR ? bot->position : view->self.motion.position;
}

static void start(ScriptedBot *bot, const BotView *view)
{
    SandboxFault fault;
    bot->started_s = view->now_s;
    bot->runtime->view = NULL;
    bot->stage = run_file(bot, &fault) ? BOT_STAGE_PLAYING : BOT_STAGE_STOPPED;
    bot->runtime->view = view;
    if (bot->stage == BOT_STAGE_PLAYING) {
        call_if_defined(bot, "start");
    } else {
        count_fault(bot, &fault);
    }
}

Steer scripted_bot_play(ScriptedBot *bot, const BotView *view, KnownGround *ground)
{
    assert(view->self.id != NO_ACTOR);
    begin_turn(bot, view, ground);
    if (bot->stage == BOT_STAGE_NEW) {
        start(bot, view);
    }
    if (bot->stage == BOT_STAGE_PLAYING) {
        lua_rawgeti(bot->runtime->sandbox.lua, LUA_REGISTRYINDEX, bot->tick);
        call_with_bot(bot);
    }
    bot->runtime->view = NULL;
    return bot->walk.has_goal ? walk_steer(&bot->walk, view, ground) : bot->steer;
}

static void allow_memory(BotRuntime *runtime, int bots)
{
    Sandbox *sandbox = &runtime->sandbox;
    sandbox->shared_bytes += (size_t)(bots * LIMIT_BOT_BYTES);
    sandbox->most_bytes = sandbox->shared_bytes;
}

ScriptedBot *scripted_bot_create(BotRuntime *runtime, uint32_t number, uint64_t seed)
{
    ScriptedBot *bot = MEMORY_NEW(ScriptedBot);
    *bot = (ScriptedBot){.runtime = runtime, .number = number, .random = {seed}};
    bot->self = bot->tick = bot->module = LUA_NOREF;
    allow_memory(runtime, 1);
    return bot;
}

void scripted_bot_destroy(ScriptedBot *bot, const BotView *view, KnownGround *ground)
{
    if (!bot) {
        return;
    }
    BotRuntime *runtime = bot->runtime;
    if (view && bot->stage == BOT_STAGE_PLAYING) {
        begin_turn(bot, view, ground);
        call_if_defined(bot, "finish");
        runtime->view = NULL;
    }
    for (uint32_t i = 0; i < bot->spans.count; i++) {
        scorecard_add_span(runtime->card, bot->spans.items[i].name, NAN);
    }
    release(bot);
    allow_memory(runtime, -1);
    walk_free(&bot->walk);
    ARRAY_FREE(&bot->spans);
    free(bot);
}

// Pops a table, and pushes a metatable that reads through to it.
static void push_metatable(lua_State *lua, const char *key)
{
    luaL_newmetatable(lua, key);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
}

static void open_api(lua_State *lua)
{
    lua_register(lua, "print", bot_api_print);
    lua_pushglobaltable(lua);
    push_metatable(lua, GLOBALS_METATABLE);

    lua_newtable(lua);
    bot_api_add_seeing(lua);
    bot_api_add_doing(lua);
    bot_api_add_scoring(lua);
    push_metatable(lua, BOT_METATABLE);

    lua_pushlightuserdata(lua, NULL); // all of them share one metatable
    lua_newtable(lua);
    bot_api_add_actor_methods(lua);
    push_metatable(lua, "actor");
    lua_setmetatable(lua, -2);
    lua_settop(lua, 0);
}

BotRuntime *bot_runtime_create(const BotScript *script, Scorecard *card, const Log *log)
{
    BotRuntime *runtime = MEMORY_NEW(BotRuntime);
    *runtime = (BotRuntime){
        .script = script, .card = card, .log = log, .chunk = LUA_NOREF, .printed_s = -INFINITY};
    sandbox_open(&runtime->sandbox);
    lua_State *lua = runtime->sandbox.lua;
    sandbox_open_base(lua);
    sandbox_open_math(lua);
    sandbox_open_strings(lua);
    sandbox_open_tables(lua);
    open_api(lua);
    return runtime;
}

void bot_runtime_destroy(BotRuntime *runtime)
{
    if (runtime) {
        sandbox_close(&runtime->sandbox);
        ARRAY_FREE(&runtime->span_keys);
        ARRAY_FREE(&runtime->listed);
        free(runtime);
    }
}

bool bot_script_read(BotScript *script, const char *path, Error *error)
{
    *script = (BotScript){.path = path};
    const char *text = source_read_text(&script->arena, path, "script", error);
    if (!text) {
        return false;
    }
    script->text = typography_tidy(&script->arena, ".lua", text);
    BotRuntime *runtime = bot_runtime_create(script, NULL, NULL);
    ScriptedBot *bot = scripted_bot_create(runtime, 1, 0);
    SandboxFault fault;
    bool loads = run_file(bot, &fault) ||
                 error_set(error, "%.200s:%u: %s", path, fault.line, fault.cause.message);
    scripted_bot_destroy(bot, NULL, NULL);
    bot_runtime_destroy(runtime);
    return loads;
}

void bot_script_free(BotScript *script)
{
    arena_free(&script->arena);
}
