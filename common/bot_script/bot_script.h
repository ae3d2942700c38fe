// Bots that a Lua file plays: the same over the network as inside the server.
//
// A runtime is one sandbox, in which many bots take turns. Each runs the whole file for itself, so
// its variables are its own. Nothing here touches a socket or a clock, so a bot is a function of
// its seed and of what it is shown.

#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/random.h"
#include "bot_script/known_ground.h"
#include "bot_script/scorecard.h"
#include "motion/steer.h"

// Once read it never changes, so any thread may use it.
typedef struct BotScript {
    const char *path, *text;
    Arena arena;
} BotScript;

// Reads the file and runs it once, to see that it returns a bot. A failure is bad input, and names
// the line. Free the script either way.
bool bot_script_read(BotScript *script, const char *path, Error *error);
void bot_script_free(BotScript *script);

typedef struct BotRuntime BotRuntime;
typedef struct ScriptedBot ScriptedBot;

// It borrows all three. `print` writes to the log. Only one thread may use it at a time.
BotRuntime *bot_runtime_create(const BotScript *script, Scorecard *card, const Log *log);
// After its bots. Null is fine.
void bot_runtime_destroy(BotRuntime *runtime);

// Bots are numbered from 1.
ScriptedBot *scripted_bot_create(BotRuntime *runtime, uint32_t number, uint64_t seed);
// Call it once a tick while the bot has a herder.
Steer scripted_bot_play(ScriptedBot *bot, const BotView *view, KnownGround *ground);
// With a view, the script's `finish` runs first. A null bot is fine.
void scripted_bot_destroy(ScriptedBot *bot, const BotView *view, KnownGround *ground);
