// A manoeuvre is a way that steering by a line would never find: a few arcs, forward and in
// reverse. The wheels do not slip, so a vehicle drives it exactly, with no feedback.

#pragma once

#include <stdint.h>

#include "motion/chassis.h"

enum {
    MANOEUVRE_MOST_ARCS = 64
};

typedef struct Arc {
    float curvature_per_cm;
    float length_cm; // negative in reverse
} Arc;

typedef struct Manoeuvre {
    uint32_t count;
    Arc arcs[MANOEUVRE_MOST_ARCS];
} Manoeuvre;

static inline bool manoeuvre_reverses(const Manoeuvre *manoeuvre)
{
    return manoeuvre->count > 0 && manoeuvre->arcs[0].length_cm < 0;
}

// False if it is full.
bool manoeuvre_append(Manoeuvre *manoeuvre, Arc arc);
float manoeuvre_length_cm(const Manoeuvre *manoeuvre);
// To the first change of gear, or INFINITY if there is none.
float manoeuvre_cusp_cm(const Manoeuvre *manoeuvre);
// How far it can be driven from `start` before the body grazes another; INFINITY if it never does.
float manoeuvre_gap_cm(const Manoeuvre *manoeuvre, Pose start, Pose other);
// Takes so much off its start, but nothing past a change of gear. Returns what it took, as one arc.
Arc manoeuvre_take(Manoeuvre *manoeuvre, float distance_cm);
