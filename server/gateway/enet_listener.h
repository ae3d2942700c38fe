// The game's UDP port.

#pragma once

#include "base/error.h"
#include "gateway/gateway.h"

// A port of 0 takes a free one; `*port` is set to what it got. The gateway must outlive it.
Listener *enet_listener_open(Address bind, uint16_t *port, Gateway *gateway, const Log *log,
                             Error *error);
