// The actors whose looks lie flat on the ground, such as water and roads.

#pragma once

#include "view/picture/sight.h"

void areas_draw(const Gallery *gallery, Brush world, const Sight *sight);
