// The server's trace: what a view shows, as lines.

#pragma once

#include "os/trace.h"
#include "world/view.h"

// One line for each event, in order.
void view_trace_events(const View *view, Trace *trace);
// One line for each actor in play, by slot.
void view_trace_states(const View *view, Trace *trace);
