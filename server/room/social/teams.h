// Finds the team that a player means. The world itself knows only exact names, so that its results
// do not depend on a system's tables of letters.

#pragma once

#include "model/standing.h"

// The game's own spelling of a name in any letter case, or null if it has no such team. Of teams
// that differ only in case, it is the exact one, or else the first.
const char *teams_match(const Standing *standing, const char *name);
