// The server's trace: what a view shows, as lines.

#pragma once

#include "common/log.h"
#include "common/trace.h"
#include "world/view.h"

// One line for each event, in order.
void view_trace_events(const View *view, Trace *trace);
// One line for each actor in play, by slot.
void view_trace_states(const View *view, Trace *trace);

// Logs the events that a designer must not miss: scripts' errors, and what the world refused.
void view_log_faults(const View *view, const Log *log);
bool view_has_faults(const View *view);
