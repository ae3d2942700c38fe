// The `move` action: a jump, or a straight glide at an even speed, through whatever is in the way.
// A glide waits while an outline that it moves would crush a body.

#pragma once

#include "world/core.h"

bool glide_is_under_way(const World *world, Slot slot);
// It stops where it is.
void glide_cancel(World *world, Slot slot);
