// What clients are told of their room, and what its leader may do with it.

#pragma once

#include "gateway/client.h"

// Sends the RoomInfo to everyone if it has changed, and otherwise to the newcomer, who may be null.
void leader_announce(GatewayRoom *gate, GatewayClient *newcomer);

// Whether the message begins as a RoomCommand does. Then only leader_obey() need unpack it.
bool leader_is_command(const uint8_t *message, size_t size);
void leader_obey(GatewayClient *client, const uint8_t *message, size_t size);
