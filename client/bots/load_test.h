// Conducts a run from the main thread: brings the bots in, watches them, and decides when to stop.

#pragma once

#include "bots/outcome.h"
#include "bots/tracer.h"
#include "os/interrupt.h"

// Null if the bots could not be started. The tracer may be null.
Outcome *load_test_run(const Plan *plan, Tracer *tracer, const Interrupt *interrupt, Error *error);
// The outcome when the server's name cannot be found: every bot has failed, for this cause.
Outcome *load_test_without_host(const Plan *plan, const Error *cause);
