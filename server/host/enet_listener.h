// The game's UDP port.

#pragma once

#include "common/error.h"
#include "host/guests.h"

// Listens on `bind` and `*port`; a port of 0 takes a free one. Sets `*port` and `*bound` to what it
// got. The guests and the log must outlive it.
Listener *enet_listener_open(const char *bind, uint16_t *port, Address *bound, Guests *guests,
                             const Log *log, Error *error);
