// Every system of the world. The order of the rows is the order in which hooks run.

#include "world/system.h"

extern const System CORE_SYSTEM, SYMBOLS_SYSTEM, DEFINITIONS_SYSTEM, DETAILS_SYSTEM, LOOKUP_SYSTEM,
    LIFECYCLE_SYSTEM, LEVEL_SYSTEM, TIMERS_SYSTEM, ACTIONS_SYSTEM, GLIDES_SYSTEM,
    ATTACHMENTS_SYSTEM, GROUND_SYSTEM, BODIES_SYSTEM, FLOCK_SYSTEM, SPAWNER_SYSTEM, PLAYERS_SYSTEM,
    PLAYER_START_SYSTEM, HERDER_SYSTEM, PEN_SYSTEM, ROUNDS_SYSTEM;

const System *const SYSTEMS[] = {
    // What all actors have.
    &CORE_SYSTEM,
    &SYMBOLS_SYSTEM,
    &DEFINITIONS_SYSTEM,
    &DETAILS_SYSTEM,
    &LOOKUP_SYSTEM,
    &LIFECYCLE_SYSTEM,
    &LEVEL_SYSTEM,

    // What decides.
    &PLAYERS_SYSTEM,
    &TIMERS_SYSTEM,
    &ACTIONS_SYSTEM,
    &SPAWNER_SYSTEM,
    &PLAYER_START_SYSTEM,

    // What moves. Bodies yield to herders, so herders go first.
    &GLIDES_SYSTEM,
    &GROUND_SYSTEM,
    &HERDER_SYSTEM,
    &BODIES_SYSTEM,
    &FLOCK_SYSTEM,
    &ATTACHMENTS_SYSTEM,

    // What looks at where things ended up.
    &PEN_SYSTEM,
    &ROUNDS_SYSTEM,
    NULL,
};
