// Whom a spectator follows: a player, and not a herder, since each round brings a new one.
//
// The roster has every player, in sight or not, and the server sends what is round the one who is
// followed. A recording may have no roster, but there every herder is in sight.

#pragma once

#include "session/company.h"
#include "view/picture/sight.h"

// A zeroed one follows nobody.
typedef struct Following {
    PlayerId player; // NO_PLAYER with no roster
    char name[LIMIT_NAME_BYTES + 1];
    ActorId herder; // NO_ACTOR while it is out of sight
} Following;

// Goes on to the next player, or to the first again.
void following_next(Following *following, const Company *company, const Sight *sight);
// Returns their herder, or null.
const Figure *following_update(Following *following, const Company *company, const Sight *sight);
