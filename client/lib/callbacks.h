// The callbacks of DroverOptions.

#pragma once

#include "convert.h"

// Has a session announce what the client's options ask for.
void callbacks_subscribe(DroverClient *client, SessionOptions *session);
// A carrier's way out. The context is the DroverClient.
void callbacks_send(void *context, Channel channel, const uint8_t *data, size_t size);
