// Finds the narrow passages on a walker's path, from the edges beside it.

#pragma once

#include "world/walker/walker_state.h"

// Puts the lane through the first passage that begins within `sight_cm` in the walkers' `samples`.
// False if there is none.
bool survey_passage(World *world, const Walker *walker, float sight_cm);
// The same for a crowded place of any width: the path just ahead counts as narrow, all of it.
void survey_as_narrow(World *world, const Walker *walker);
