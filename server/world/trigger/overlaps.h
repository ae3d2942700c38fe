// Begin and end events for the solid bodies about any actor that asks. Every begin has its end,
// whether the body leaves, either of them is destroyed, or the watch stops. A body that passes
// through within a tick has both, and a tick's events come in the order in which they happened.

#pragma once

#include "world/state/core.h"

STATE_TYPES_BEGIN
// A body is within it if its centre is.
typedef struct Area {
    float radius;
    Vec2 half_size;    // of a rectangle that turns with the actor, if the radius is 0
    Symbol tag;        // only bodies with this tag, unless it is NO_SYMBOL
    uint16_t is_flock; // in place of a shape: the actor's neighbours in its flock
    uint16_t is_trigger;
} Area;
STATE_TYPES_END

// An actor watches one area, and this replaces it; but false for one that its trigger watches.
bool overlaps_watch(World *world, Slot slot, Area area);
// Stops the watch if it is the trigger's, or else if it is not, as `is_trigger` says.
void overlaps_unwatch(World *world, Slot slot, bool is_trigger);

// Appends those that have begun and not ended, in the order of their slots.
void overlaps_list(const World *world, Slot slot, SlotList *found);
