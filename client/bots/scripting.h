// Runs the script for the bots of one thread, each on its own session.

#pragma once

#include "bot_script/bot_script.h"
#include "bots/labels.h"

// What the thread's bots in one room have pooled.
typedef struct RoomKnowledge {
    KnownGround ground;
    Labels labels;
    uint32_t reopenings; // of the room, when this was learned
} RoomKnowledge;

// One bot's part. Zeroed, its script has yet to start.
typedef struct Scripting {
    ScriptedBot *bot;
    double plays_s, queries_s;
    double waits_until_s; // for the labels of all that it sees, before it starts; 0 at first
} Scripting;

// What one turn needs.
typedef struct ScriptTurn {
    BotRuntime *runtime;
    RoomKnowledge *room;
    Session *session; // null if the bot is not in the world
    bool has_audit;
    double now_s;
} ScriptTurn;

// Plays once in each tick, however often it is called.
void scripting_play(Scripting *scripting, const ScriptTurn *turn, uint32_t number, Random *random);
// The next play starts the script afresh.
void scripting_finish(Scripting *scripting, const ScriptTurn *turn);

void room_knowledge_free(RoomKnowledge *room);
