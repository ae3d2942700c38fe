// Rounds and scores: the keeper of World.standing. A round ends when its time is up, or when
// something above this says so.

#pragma once

#include "world/game/players.h"

// Does nothing unless one is being played. Traces and scripts are told the reason.
void round_end(World *world, const char *reason);

void team_add_score(World *world, uint32_t team, int32_t points);
