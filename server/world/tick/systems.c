// Every system of the world. The order of the rows is the order in which hooks run.

#include "world/state/system.h"

// Each is defined in its own file, and named only here.
#define SYSTEM_ROWS(ROW)                                                                           \
    /* What all actors have. */                                                                    \
    ROW(SYMBOLS_SYSTEM)                                                                            \
    ROW(CORE_SYSTEM)                                                                               \
    ROW(DEFINITIONS_SYSTEM)                                                                        \
    ROW(DETAILS_SYSTEM)                                                                            \
    ROW(LOOKUP_SYSTEM)                                                                             \
    ROW(NEARBY_SYSTEM)                                                                             \
    ROW(LIFECYCLE_SYSTEM)                                                                          \
    ROW(LIFESPANS_SYSTEM)                                                                          \
    ROW(LEVEL_SYSTEM)                                                                              \
    /* What decides. */                                                                            \
    ROW(IDENTITIES_SYSTEM)                                                                         \
    ROW(PLAYERS_SYSTEM)                                                                            \
    ROW(BARKS_SYSTEM)                                                                              \
    ROW(WIDGETS_SYSTEM)                                                                            \
    ROW(TIMERS_SYSTEM)                                                                             \
    ROW(ACTIONS_SYSTEM)                                                                            \
    ROW(SCRIPT_SYSTEM)                                                                             \
    ROW(CONTROLS_SYSTEM)                                                                           \
    ROW(SPAWNER_SYSTEM)                                                                            \
    ROW(PLAYER_START_SYSTEM)                                                                       \
    ROW(OBJECTIVE_SYSTEM)                                                                          \
    ROW(TRIGGER_SYSTEM)                                                                            \
    /* What moves. Bodies yield to herders, so herders go first. */                                \
    ROW(HURDLES_SYSTEM)                                                                            \
    ROW(GLIDES_SYSTEM)                                                                             \
    ROW(OBSTACLE_SYSTEM)                                                                           \
    ROW(VEHICLE_SYSTEM)                                                                            \
    ROW(HERDER_SYSTEM)                                                                             \
    ROW(BODIES_SYSTEM)                                                                             \
    ROW(FLOCK_SYSTEM)                                                                              \
    ROW(ATTACHMENTS_SYSTEM)                                                                        \
    ROW(STEPS_SYSTEM)                                                                              \
    /* What looks at where things ended up. */                                                     \
    ROW(CONTROL_POINT_SYSTEM)                                                                      \
    ROW(ROUTE_SYSTEM)                                                                              \
    ROW(OVERLAPS_SYSTEM)                                                                           \
    ROW(PEN_SYSTEM)                                                                                \
    ROW(GOAL_SYSTEM)                                                                               \
    ROW(ROUNDS_SYSTEM)                                                                             \
    /* What must see every change to an obstacle, and so comes last. */                            \
    ROW(GROUND_SYSTEM)                                                                             \
    ROW(WALKERS_SYSTEM)

#define DECLARE(system) extern const System system;
#define LIST(system) &(system),

SYSTEM_ROWS(DECLARE)

const System *const SYSTEMS[] = {SYSTEM_ROWS(LIST) NULL};
