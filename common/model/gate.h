// The side of a pen that its gate is in, as the pen lies at heading 0.

#pragma once

#include "geometry/oriented_box.h"

typedef enum Gate {
    GATE_NONE, // and no fence either
    GATE_TOP,
    GATE_BOTTOM,
    GATE_LEFT,
    GATE_RIGHT,
    GATE_COUNT,
} Gate;

// As scenes and the property "pen.gate" spell them, with a null at the end.
extern const char *const GATE_NAMES[GATE_COUNT + 1];

// The unit vector out through the gate, in the pen's own frame; zero for none.
Vec2 gate_outward(Gate gate);
// Where in the world the middle of the gate is.
Vec2 gate_middle(OrientedBox floor, Gate gate);
// GATE_NONE for any other text, or for null.
Gate gate_named(const char *name);
