// What the server says about itself, to a person or as JSON.

#pragma once

#include "host/host_state.h"

// That it is ready, and how to join.
void announce_listening(const Host *host);
// The game and the server's health since the last such line.
void announce_status(Host *host);
// That steps now do, or no longer do, run beside the sending.
void announce_overlap(const Host *host);
// `game` is from status_describe_game().
void announce_stopped(const Host *host, const RunResult *result, const char *game);
