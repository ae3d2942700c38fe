// Takes clients through their handshakes, and on to a room. gateway_greet() does the work.

#pragma once

#include "gateway/client.h"

// Gives a client who has greetings a place in the queue, unless it has one.
void greeting_line_up(GatewayClient *client);
// Once a tick, after the queue has been served, for a client who is in no room yet.
void greeting_police(GatewayClient *client);
