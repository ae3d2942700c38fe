// The world's own Ground, kept in step with the outlines of its actors.

#pragma once

#include "world/core.h"
#include "world/ground/ground.h"

const Ground *world_ground(const World *world);
