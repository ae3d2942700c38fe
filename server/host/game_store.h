// Where a server keeps its scripts' storage.

#pragma once

#include "room/run/offers.h"
#include "storage/store.h"

// In the state folder. With a null one it is in the user's, under a name that stands for the game:
// the scene that the server starts with.
Store *game_store_create(const char *state_path, const Offer *first, const Log *log);
