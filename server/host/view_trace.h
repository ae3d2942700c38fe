// The server's trace: what a view shows, as lines.

#pragma once

#include "common/log.h"
#include "common/trace.h"
#include "world/view.h"

// One line for each event, in order.
void view_trace_events(const View *view, Trace *trace);
// One line for each actor in play, by slot.
void view_trace_states(const View *view, Trace *trace);

// How much of the scene's output has been logged lately. Zeroed, none has.
typedef struct LogRation {
    Tick second;
    uint32_t lines[EVENT_TYPE_COUNT];
} LogRation;

// Logs the events that a designer must not miss: what scripts print, their errors, and what the
// world refused.
void view_log_notices(const View *view, LogRation *ration, const Log *log);
bool view_has_notices(const View *view);
