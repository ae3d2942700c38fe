// The part of admission that follows the choice of a room, and all that a client says once it is
// in.

#pragma once

#include "gateway/client.h"

// Each is done at once, or when the room is back.
void seating_enter(GatewayClient *client, GatewayRoom *gate, const WireHello *hello);
void seating_receive(GatewayClient *client, const uint8_t *message, size_t size);

// Notes the client's `status` and `team`, while its room is not lent.
void seating_note_status(GatewayClient *client);
