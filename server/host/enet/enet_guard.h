// Looks over each datagram before ENet acts on it.

#pragma once

#include "common/enet_datagram.h"
#include "host/guests/guests.h"

// False to throw the datagram away. `guest` is its sender, or null for a peer that is opening or
// closing. A guest who asks for too much is refused.
bool enet_guard_passes(EnetDatagram datagram, Guests *guests, Guest *guest);
