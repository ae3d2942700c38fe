// The side of a pen that its gate is in.

#pragma once

#include "common/vec2.h"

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

// The unit vector out through the gate; zero for none.
Vec2 gate_outward(Gate gate);
// GATE_NONE for any other text, or for null.
Gate gate_named(const char *name);
