// The `move` action: a jump, or a straight glide at an even speed, through whatever is in the way.

#pragma once

#include "world/core.h"

bool glide_is_under_way(const World *world, Slot slot);
// It stops where it is.
void glide_cancel(World *world, Slot slot);
