// Everything that makes the load: the crews, their sockets and the emulated network.

#pragma once

#include "bots/board.h"
#include "bots/tracer.h"

typedef struct Fleet Fleet;

// No bot connects until the board wants it. The plan's address must be resolved.
Fleet *fleet_start(Board *board, Tracer *tracer, Error *error);
// Moves what has been counted into the tally.
void fleet_collect(Fleet *fleet, Tally *tally);
// Ends the run, collects the rest and frees the fleet.
void fleet_stop(Fleet *fleet, Tally *tally);

uint32_t fleet_threads(const Fleet *fleet);
// What the system should be allowed before the figures are trusted; null if nothing.
const char *fleet_advice(const Fleet *fleet);
