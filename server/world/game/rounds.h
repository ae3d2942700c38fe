// Rounds, teams and scores: the keeper of World.standing.

#pragma once

#include "world/game/players.h"

#define NO_TEAM UINT32_MAX

// Leaves `team` alone and returns false if there is none of that name, or the name is null.
bool team_find(const World *world, const char *name, uint32_t *team);

// A player has just joined.
void rounds_welcome(World *world, const Player *player);

// A member is penned, and about to be destroyed.
void rounds_count_penned(World *world, uint32_t team);
