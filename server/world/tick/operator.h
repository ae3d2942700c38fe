// Actions that come from outside the world, as inputs.

#pragma once

#include "world/state/core.h"

// Does the action, and notes its outcome for the view.
void operator_act(World *world, const Input *input);
