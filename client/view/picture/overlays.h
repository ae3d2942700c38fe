// What a designer wants to see of the rules at work, drawn over the field.

#pragma once

#include "view/picture/field.h"

enum {
    OVERLAY_CULL = 5,
    OVERLAY_COUNT = 6,
};

// Bit i stands for overlay i, whose key is the digit i + 1.
typedef uint32_t OverlaySet;

// As --overlay spells them, with a null at the end.
extern const char *const OVERLAY_NAMES[OVERLAY_COUNT + 1];

// Neighbours are shown for the member nearest to `focus`.
void overlays_draw(const Easel *easel, const Sight *sight, OverlaySet shown, Vec2 focus);
