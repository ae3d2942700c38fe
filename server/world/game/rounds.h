// Rounds and scores: the keeper of World.standing. A round ends when its time is up, or when
// something above this says so.

#pragma once

#include "world/game/players.h"

// Does nothing unless one is being played. Traces and scripts are told the reason.
void round_end(World *world, const char *reason);

// The present phase ends after so many ticks, of which there is at least one. With NO_CLOCK, a
// round has none, and a result stands for as long as it would have. Before a round, this is for
// that round.
#define NO_CLOCK ((Tick)UINT64_MAX)
void round_set_clock(World *world, Tick ticks);

// For the rest of the round, so many penned end it, whatever the flock's size; with 0, none do.
void round_set_goal(World *world, uint32_t count);
bool round_has_set_goal(const World *world);

void team_add_score(World *world, uint32_t team, int32_t points);
