// Where a server keeps its scripts' storage.

#pragma once

#include "room/run/offers.h"
#include "storage/store.h"

// In the state folder. With a null one it is in the user's, under a name that stands for the game:
// the first scene on offer that is not built in, or else all the built-in ones.
Store *game_store_create(const char *state_path, const Offers *offers, const Log *log);
