// The round, its clock and the scores: what every client is told, wherever it looks.

#pragma once

#include <stdint.h>

#include "base/limits.h"
#include "base/units.h"

typedef enum RoundPhase {
    ROUND_NONE,    // the scene has no game; pens still count
    ROUND_WAITING, // for the first herder
    ROUND_PLAYING,
    ROUND_OVER, // the result stands
} RoundPhase;

typedef struct TeamStanding {
    char name[LIMIT_NAME_BYTES + 1];
    int32_t score;
} TeamStanding;

typedef struct Standing {
    RoundPhase phase;
    uint32_t round;     // from 1
    Tick started, ends; // the present phase; `ends` is 0 if it has no clock
    uint32_t flock;     // members in this round, loose, penned or lost
    uint32_t penned;
    uint32_t goal;       // the round ends when so many are penned; 0 for no goal
    uint32_t team_count; // at least 1: with no teams, all play in one that has no name
    TeamStanding teams[LIMIT_TEAMS];
} Standing;
