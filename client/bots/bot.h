// One pretend player: when it comes and goes, what it does, and what is measured of it.

#pragma once

#include "bots/audit.h"
#include "bots/board.h"
#include "bots/meter.h"
#include "bots/sight.h"
#include "bots/tracer.h"

// What the bots of one thread share.
typedef struct Workshop {
    Board *board;
    Tally tally;
    SightRoom room;
} Workshop;

typedef enum BotStanding {
    BOT_OFF, // it takes no part
    BOT_TRYING,
    BOT_ADMITTED, // still, while it is away between visits
    BOT_BEATEN,
} BotStanding;

// From connecting to leaving.
typedef struct Visit Visit;

// Small, since a thread looks at every `due_s` many times a tick. It must stay in place.
typedef struct Bot {
    double due_s; // when bot_act() next has something to do
    Workshop *workshop;
    Hub *hub;
    Tracer *tracer; // borrowed; null for all but the first
    uint32_t index, round;
    BotStanding standing;
    bool was_audited; // in this round
    double returns_s; // the time of its next visit
    Random random;
    Visit *visit; // null while it is away
} Bot;

Bot bot_make(uint32_t index, Workshop *workshop, Hub *hub, Tracer *tracer);
// Call after the hub has received, and flush it afterward.
void bot_act(Bot *bot, double now_s);

enum {
    BOT_DEPTHS = 1 + CLIENT_DEPTHS
};
// Asks for what bot_act() reads; see common/memory.h.
void bot_prefetch(const Bot *bot, int depth);

// Brings the tally's sums up to date.
void bot_settle(Bot *bot, double now_s);
// Leaves for good. A bot that has been waiting on the server for a while counts as a failure.
void bot_finish(Bot *bot, double now_s);
