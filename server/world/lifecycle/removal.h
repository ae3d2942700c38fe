// Takes actors out of the world: those that have been destroyed, or all at once.

#pragma once

#include "world/state/core.h"

enum {
    // Ending play can destroy more actors. After so many rounds no new ones can be spawned, which
    // ends any chain.
    MOST_REMOVAL_ROUNDS = 2 * LIMIT_NESTING,
};

// Ends the play of those that have been destroyed, and frees their slots.
void actors_remove_doomed(World *world);

// Takes out everyone but the referee. Nothing can be spawned meanwhile.
void actors_end_round(World *world);
// The same, with the referee, which goes last.
void actors_remove_all(World *world, EndReason reason);
// Whether that is under way.
bool actors_are_all_going(const World *world);
