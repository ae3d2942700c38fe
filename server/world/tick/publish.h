// Keeps the view. Its own work, world_publish(), is declared in world.h.

#pragma once

#include "world/state/core.h"

Publisher *publisher_create(void);
// The view and what is pending trade buffers, so they are freed together.
void publisher_destroy(Publisher *publisher, Pending *pending);
