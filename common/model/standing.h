// The round, its clock and the scores: what every client is told, wherever it looks.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/ids.h"
#include "base/limits.h"
#include "base/units.h"

typedef enum RoundPhase {
    ROUND_NONE,    // the scene has no game; pens still count
    ROUND_WAITING, // for the first herder
    ROUND_PLAYING,
    ROUND_OVER, // the result stands
} RoundPhase;

// As scripts spell them.
extern const char *const ROUND_PHASE_NAMES[ROUND_OVER + 1];

typedef struct TeamStanding {
    char name[LIMIT_NAME_BYTES + 1];
    int32_t score;
} TeamStanding;

// These numbers go into saves and onto the wire.
typedef enum RoundOutcome {
    OUTCOME_UNSAID, // the goal and the scores speak for themselves
    OUTCOME_WON,    // by everyone
    OUTCOME_LOST,
    OUTCOME_TEAM_WON,
    OUTCOME_PLAYER_WON,
} RoundOutcome;

// What `end_round` has said of a round that is over.
typedef struct RoundResult {
    RoundOutcome outcome;
    uint32_t winner; // a team for OUTCOME_TEAM_WON, and a player for OUTCOME_PLAYER_WON
    char text[LIMIT_TEXT_BYTES + 1];
} RoundResult;

typedef struct Standing {
    RoundPhase phase;
    uint32_t round;     // from 1
    Tick started, ends; // the present phase; `ends` is 0 if it has no clock
    uint32_t flock;     // members in this round, loose, penned or lost
    uint32_t penned;
    uint32_t goal;       // the round ends when so many are penned; 0 for no goal
    uint32_t team_count; // at least 1: with no teams, all play in one that has no name
    TeamStanding teams[LIMIT_TEAMS];
    RoundResult result;
} Standing;

// A player who has won may have left since.
static inline bool result_is_sound(RoundOutcome outcome, uint32_t winner, uint32_t team_count)
{
    return outcome == OUTCOME_PLAYER_WON
               ? winner != NO_PLAYER
               : (uint32_t)outcome <= OUTCOME_TEAM_WON && winner < team_count;
}
