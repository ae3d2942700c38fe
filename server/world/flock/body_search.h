// Where bodies were when the crowd was sorted: the starts of the steps that they then took by
// themselves. A driven body's circles are there too, under the slot of what carries them.

#pragma once

#include "world/state/core.h"

typedef void StartVisitor(void *context, Slot slot, Vec2 start);

// Visits at least those whose step may have touched the box.
void body_search_starts(const World *world, Box box, StartVisitor *visit, void *context);

// For a body that nothing has moved since its own step. Its position, if it was not in the crowd.
Vec2 body_search_start(const World *world, Slot slot);

// Sorts the list from `first` on, and drops what is there twice.
void body_search_tidy(SlotList *found, uint32_t first);
