// The part of reading a message that a handshake needs too. Both touch only the client.

#pragma once

#include "gateway/client.h"

// Replaces a sealed message with its contents, in the arena. False if there is nothing to take, and
// then the client may have been given a fault.
bool reading_open(GatewayClient *client, const uint8_t **message, size_t *size, Arena *arena);
bool reading_is_leave(const uint8_t *message, size_t size);
