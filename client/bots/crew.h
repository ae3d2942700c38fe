// One thread, and the bots that it runs.

#pragma once

#include "bots/board.h"
#include "bots/tracer.h"
#include "core/hub.h"

// The bots that share a hub. More would save sockets, but each of ENet's calls walks them all.
enum {
    SQUAD_BOTS = 50
};

typedef struct Crew Crew;

Crew *crew_create(Board *board);
// Adds the bots from `first` on, and takes their hub. The tracer is for the first of them.
void crew_add_squad(Crew *crew, Hub *hub, uint32_t first, uint32_t count, Tracer *tracer);
bool crew_start(Crew *crew, Error *error);

// Moves what has been counted into the tally. It is up to a tenth of a second behind.
void crew_collect(Crew *crew, Tally *tally);
// Once the board says that the run is over: waits for the bots to leave, collects the rest, and
// frees the crew.
void crew_finish(Crew *crew, Tally *tally);
