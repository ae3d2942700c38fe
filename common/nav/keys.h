// Sorts 64-bit keys. A tile's build sorts a few dozen several times over, and qsort() alone would
// take longer than all the rest of it.

#pragma once

#include "base/array.h"

typedef ARRAY(uint64_t) SortKeys;

// Ascending. Uses the array's spare capacity as its scratch.
void nav_sort_keys(SortKeys *keys);
