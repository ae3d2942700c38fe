// The server's own bots, when a script plays them. Each is shown what a client in its place would
// have, with no delay, and with actors' names and tags besides.

#pragma once

#include "bot_script/bot_script.h"
#include "room/run/inputs.h"

typedef struct ScriptedBots ScriptedBots;

// The script and the log are borrowed.
ScriptedBots *scripted_bots_create(const BotScript *script, uint64_t seed, const Log *log);
// The scripts finish, on this view. All that they found is added to the card, unless that is null.
void scripted_bots_destroy(ScriptedBots *bots, const View *view, Scorecard *card);

// Adds the inputs of players 1 to `count`. The scripts of any above that finish.
void scripted_bots_play(ScriptedBots *bots, const View *view, uint32_t count, Inputs *inputs);
