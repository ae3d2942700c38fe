// Who is playing. Players outlast rounds and scenes; each has a herder in the present one.

#pragma once

#include "world/state/core.h"

STATE_TYPES_BEGIN
struct Player {
    PlayerId id;
    uint32_t team;
    ActorId herder; // may have left the world
    Steer steer;
    bool is_bot;
    char name[LIMIT_NAME_BYTES + 1];
    // These two are herding/bark.c's, and lie here because saves have them here.
    uint32_t barks; // in this round
    Tick next_bark; // not before
};
STATE_TYPES_END

// Null if there is no such player. Valid until one joins or leaves.
Player *player_find(const World *world, PlayerId id);

// In order of their ids.
Player *players_list(const World *world, uint32_t *count);

#define NO_TEAM UINT32_MAX

// Leaves `team` alone and returns false if there is none of that name, or the name is null.
bool team_find(const World *world, const char *name, uint32_t *team);

// For when a scene has set its teams. A player stays in a team that has kept its name, and the rest
// each go to the smallest.
void players_deal_teams(World *world, const Standing *before);
