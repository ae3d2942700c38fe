// Darkness, with the lights cut out of it.

#pragma once

#include "view/picture/sight.h"

// `mask` is only kept from one frame to the next, to save making it.
void night_draw(const Gallery *gallery, Brush world, const Sight *sight, Canvas *mask);
