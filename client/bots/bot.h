// One pretend player: when it comes and goes, what it does, and what is measured of it.

#pragma once

#include "bots/audit.h"
#include "bots/board.h"
#include "bots/meter.h"
#include "bots/scripting.h"
#include "bots/sight.h"
#include "bots/tracer.h"

// More would save sockets, but each of ENet's calls walks them all.
enum {
    BOTS_PER_HUB = 50
};

// What the bots of one thread share.
typedef struct BotContext {
    Board *board;
    SightRoom room;
    BotRuntime *runtime;            // null without a script
    ARRAY(RoomKnowledge) knowledge; // for a script, of each of the board's rooms
    Tally tally;
} BotContext;

typedef enum BotState {
    BOT_OFF, // it takes no part
    BOT_TRYING,
    BOT_ADMITTED, // still, while it is away between connections
    BOT_FAILED,
} BotState;

// It must stay in place. What every tick reads comes first.
typedef struct Bot {
    double due_s;   // when it next has something to do
    Client *client; // null while it is away
    BotContext *shared;
    Hub *hub;
    Tracer *tracer; // borrowed; null for all but the first
    uint32_t index, round;
    BotState state;
    bool was_audited; // in this round
    double returns_s; // the time of its next connection
    Random random;
    uint32_t room; // among the board's
    Scripting scripting;

    // These begin anew with each client.
    bool has_joined;
    bool is_opening; // its room, whose other bots wait for the code
    double leaves_s, thinks_s, audits_s;
    Audit *audit; // null unless it is this bot's turn
    Meter meter;
    Herding herding;
    RoomCode room_code; // that it asked for

    bool has_identity; // its first client's, which the later ones keep
    KeyPair identity;
} Bot;

void bot_context_begin(BotContext *shared, Board *board);
// Once its bots have finished.
void bot_context_end(BotContext *shared);

Bot bot_make(uint32_t index, BotContext *shared, Hub *hub, Tracer *tracer);
// Runs those of one hub that are due, and returns whether any were. Call it after the hub has
// received, and flush that afterward.
bool bots_act(Bot *bots, uint32_t count, double now_s);

// Brings the tally's sums up to date.
void bot_settle(Bot *bot, double now_s);
// Leaves for good. A bot that has been waiting on the server for a while counts as a failure.
void bot_finish(Bot *bot, double now_s);
