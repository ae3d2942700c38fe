// Everything that makes the load: the threads, their sockets and the emulated network.

#pragma once

#include "bots/board.h"
#include "bots/tracer.h"

typedef struct BotPool BotPool;

// No bot connects until the board wants it. The plan's address must be resolved.
BotPool *bot_pool_start(Board *board, Tracer *tracer, Error *error);
// Moves what has been counted into the tally.
void bot_pool_collect(BotPool *pool, Tally *tally);
// Ends the run, collects the rest and frees the pool.
void bot_pool_stop(BotPool *pool, Tally *tally);

uint32_t bot_pool_threads(const BotPool *pool);
// What the system should be allowed before the figures are trusted; null if nothing.
const char *bot_pool_advice(const BotPool *pool);
