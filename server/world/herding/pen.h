// The pen component: a flock member that stays inside for a second scores, and leaves the world.

#pragma once

#include "world/state/core.h"

// Whether the point is within `margin` of a circle drawn across any pen's gate.
bool pens_have_gate_near(const World *world, Vec2 point, float margin);
