// Brings a world that an earlier release saved in step with how its map is read now. A world that
// this release saved has nothing to change.

#pragma once

#include "world/state/core.h"

void world_upgrade(World *world);
