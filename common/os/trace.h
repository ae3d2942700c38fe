// Traces: JSON Lines in which every line has a tick and an event. The server and the clients write
// them through this, so that the two can be compared line for line.
//
// Ignore SIGPIPE, so that a reader who leaves is reported here and does not end the program.

#pragma once

#include "base/error.h"
#include "base/ids.h"
#include "base/json.h"
#include "base/units.h"
#include "geometry/vec2.h"
#include "os/output.h"

enum {
    TRACE_DEFAULT_EVERY = 30
};

typedef struct Trace Trace;

// What the output points to must outlive the trace. A live one drops lines when its reader is far
// behind, and says so in the log and with a "gap" line. Any other waits, and loses nothing.
Trace *trace_open(const Output *output, Error *error);
// Writes what is left. False if a write failed, unless to a pipe that its reader closed.
// Null is fine.
bool trace_close(Trace *trace, Error *error);

// Whether state lines are due on this tick; `every` 0 means never.
static inline bool trace_state_is_due(Tick tick, uint32_t every)
{
    return every != 0 && tick % every == 0;
}

// Starts a line, with an id unless it is NO_ACTOR. Add any further fields to the result.
Json *trace_begin_line(Trace *trace, Tick tick, const char *event, ActorId id);
// The fields that every state line has.
void trace_add_state(Json *line, const char *kind, Motion motion, float heading);
void trace_end_line(Trace *trace);

// Writes the lines so far, for whoever follows a live trace. Lines go out by themselves as well.
void trace_flush(Trace *trace);
// Whether a write has failed, or the reader has left. Later lines are dropped.
bool trace_is_broken(const Trace *trace);
