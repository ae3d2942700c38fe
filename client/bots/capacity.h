// The search for the most bots that hold: double until something breaks, then halve the gap.

#pragma once

#include <stdbool.h>
#include <stdint.h>

// A zeroed search has tried nothing.
typedef struct CapacitySearch {
    uint32_t held;   // the most that did; 0 if none has
    uint32_t broken; // the fewest that did not; 0 if all have
} CapacitySearch;

// Takes in one step, in which `admitted` of the `tried` bots got in. Returns how many to try next,
// or 0 once the answer is known to within a twentieth, or is `most`.
uint32_t capacity_next(CapacitySearch *search, uint32_t tried, uint32_t admitted, bool has_held,
                       uint32_t most);
