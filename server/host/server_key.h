// The server's static key, by which clients know it from one start to the next.

#pragma once

#include "gateway/gateway.h"

// Gives the gateway the key in the folder of --state, which is open, or else the user's. Where the
// user has no folder to keep one in, it warns and makes one for this run.
bool server_key_load(Gateway *gateway, const char *folder, const Log *log, Error *error);
