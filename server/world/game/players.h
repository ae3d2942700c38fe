// Who is playing. Players outlast rounds and scenes; each has a herder in the present one.

#pragma once

#include "world/core.h"

STATE_TYPES_BEGIN
typedef struct Player {
    PlayerId id;
    uint32_t team;
    ActorId herder; // may have left the world
    Steer steer;
    bool is_bot;
    char name[LIMIT_NAME_BYTES + 1];
    uint32_t barks; // in this round
    Tick next_bark; // not before
} Player;
STATE_TYPES_END

// Null if there is no such player. Valid until one joins or leaves.
Player *player_find(const World *world, PlayerId id);

// Null unless the input is a player's call for their own herder to bark.
Player *player_asking_to_bark(const World *world, const Input *input);

// In order of their ids.
const Player *players_list(const World *world, uint32_t *count);
