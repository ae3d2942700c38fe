// Finds each table that scripts made as they loaded among those of their edited versions, so that
// a `self` which refers to one still does after a reload.

#pragma once

#include "base/int_map.h"
#include "world/script/runtime.h"

// Fills an empty map: the numbers of the constants of `next`, by those of `old`. One that has gone
// is left out.
void constants_match(Runtime *old, Runtime *next, IntMap *numbers);
