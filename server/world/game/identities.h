// Who a herder's player is, in a text that is the same whenever they come back.

#pragma once

#include "world/state/core.h"

// Null unless the actor is a player's herder. It is known for as long as that is in the world, even
// once the player has left.
const char *herder_identity(World *world, Slot slot, char text[LIMIT_IDENTITY_BYTES + 1]);
