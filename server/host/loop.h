// The host's ticks, in real time.

#pragma once

#include "host/host_state.h"

// Returns when the run is over or a signal has come, and the clients have been told.
void loop_run(Host *host);
