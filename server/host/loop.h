// The host's ticks, in real time.

#pragma once

#include "host/host_state.h"

// Returns when the run is over or a signal has come, and the guests have been seen off.
void loop_run(Host *host);
