// Has walkers fall into single file where they would otherwise wedge.

#pragma once

#include "world/walker/walker_state.h"

// The velocity that it wants, slowed as far as it must be to stay behind those that go first.
Vec2 merge_into_file(World *world, Walker *walker, Vec2 wanted);
