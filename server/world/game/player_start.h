// The player_start component: where herders appear.

#pragma once

#include "world/game/players.h"
#include "world/lifecycle/lifecycle.h"

// Sets the spawn's place and heading: at a start of the player's team, or else one for anybody, or
// else anywhere that is free. False if nowhere is.
bool player_start_pick(World *world, const Player *player, Spawn *spawn);
